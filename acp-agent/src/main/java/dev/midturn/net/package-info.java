/**
 * Sockets, TLS and HTTP clients, for the models, MCP, sign-ins, the server and {@code --connect}.
 */
@NullMarked
package dev.midturn.net;

import org.jspecify.annotations.NullMarked;
