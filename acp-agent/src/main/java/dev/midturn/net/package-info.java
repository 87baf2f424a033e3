/** Sockets and TLS, for the model clients, the server and {@code --connect}. */
@NullMarked
package dev.midturn.net;

import org.jspecify.annotations.NullMarked;
