/** tansr's routes, under {@code /v2}. */
@NullMarked
package dev.midturn.front.server.tansr;

import org.jspecify.annotations.NullMarked;
