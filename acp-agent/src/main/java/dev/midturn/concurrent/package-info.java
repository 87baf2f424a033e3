/** Threads and executors, as every other package uses them. */
@NullMarked
package dev.midturn.concurrent;

import org.jspecify.annotations.NullMarked;
