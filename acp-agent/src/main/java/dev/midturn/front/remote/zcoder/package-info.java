/** Bridges ACP to zcoder's protocol 1. */
@NullMarked
package dev.midturn.front.remote.zcoder;

import org.jspecify.annotations.NullMarked;
