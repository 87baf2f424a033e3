/** tansr's routes, under {@code /v2}. */
@NullMarked
package dev.midturn.server.tansr;

import org.jspecify.annotations.NullMarked;
