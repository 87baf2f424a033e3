/** ACP over WebSocket, at {@code /acp}. */
@NullMarked
package dev.midturn.server.websocket;

import org.jspecify.annotations.NullMarked;
