/**
 * The ACP front: what its versions and dialects share.
 *
 * <p>The reading thread only parses. Each request then runs in its session's queue, which keeps
 * wire order, and gives its answer to the session's feed. So a receipt is written before its echo,
 * and a turn's updates before its result.
 */
@NullMarked
package dev.midturn.front.acp;

import org.jspecify.annotations.NullMarked;
