/** What both ends of a remote connection agree on: the token, certificates, and protocol 1. */
@NullMarked
package dev.midturn.wire;

import org.jspecify.annotations.NullMarked;
