/**
 * Serves one workspace's sessions on one port: zcoder's protocol 1, tansr's routes, and ACP over
 * WebSocket. It keeps no events of its own: each poll, stream and socket reads the journal.
 */
@NullMarked
package dev.midturn.front.server;

import org.jspecify.annotations.NullMarked;
