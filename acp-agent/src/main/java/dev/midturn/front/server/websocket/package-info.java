/** ACP over WebSocket, at {@code /acp}. */
@NullMarked
package dev.midturn.front.server.websocket;

import org.jspecify.annotations.NullMarked;
