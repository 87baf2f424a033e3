/**
 * Puts a remote agent behind ACP on two streams: a bridge to zcoder's protocol 1 for HTTP targets,
 * and a relay of whole frames for WebSocket targets.
 */
@NullMarked
package dev.midturn.front.remote;

import org.jspecify.annotations.NullMarked;
