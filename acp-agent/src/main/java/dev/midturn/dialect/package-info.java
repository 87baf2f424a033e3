/** The translations that more than one front serves: zcoder's and tansr's shapes onto a session. */
@NullMarked
package dev.midturn.dialect;

import org.jspecify.annotations.NullMarked;
