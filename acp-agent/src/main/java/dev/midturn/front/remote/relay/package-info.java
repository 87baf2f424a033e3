/** Relays whole ACP frames to a midturn server, over WebSockets that may come and go. */
@NullMarked
package dev.midturn.front.remote.relay;

import org.jspecify.annotations.NullMarked;
