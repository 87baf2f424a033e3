/**
 * The ACP front: standard methods and one class per dialect in, a session's events out.
 *
 * <p>The reading thread only parses. Each request then runs in its session's lane, which keeps wire
 * order, and answers from inside the session's order, so a receipt is written before its echo and a
 * turn's updates before its result.
 */
@NullMarked
package dev.midturn.acp;

import org.jspecify.annotations.NullMarked;
