/**
 * What the ends of a network connection need and agree on: sockets, the token, certificates, the
 * link under a relay, and zcoder's protocol 1.
 */
@NullMarked
package dev.midturn.wire;

import org.jspecify.annotations.NullMarked;
