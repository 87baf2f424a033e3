/** The way in for JVM programs: {@link dev.midturn.Midturn}. */
@NullMarked
package dev.midturn;

import org.jspecify.annotations.NullMarked;
