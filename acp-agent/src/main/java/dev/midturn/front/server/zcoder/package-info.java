/** zcoder's protocol 1, under {@code /v1}. */
@NullMarked
package dev.midturn.front.server.zcoder;

import org.jspecify.annotations.NullMarked;
