/** zcoder's queue operations, and the bodies of its HTTP protocol. */
@NullMarked
package dev.midturn.front.shared.zcoder;

import org.jspecify.annotations.NullMarked;
