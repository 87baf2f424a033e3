/** The names of things that cross the wire, so that one cannot be passed for another. */
@NullMarked
package dev.midturn.protocol.id;

import org.jspecify.annotations.NullMarked;
