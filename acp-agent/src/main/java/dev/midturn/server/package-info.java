/**
 * Serves one workspace's sessions on one port: zcoder's protocol 1, tansr's v2 routes, and ACP over
 * WebSocket.
 *
 * <p>Listeners run under a session's lock, so here they only add to bounded buffers. Requests have
 * threads of their own, which wait on those buffers and do the writing.
 */
@NullMarked
package dev.midturn.server;

import org.jspecify.annotations.NullMarked;
