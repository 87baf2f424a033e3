/** Files and programs of this machine, for adapters and fronts alike. */
@NullMarked
package dev.midturn.io;

import org.jspecify.annotations.NullMarked;
