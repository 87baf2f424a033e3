/** What is kept on disk for undo, and for how long. */
@NullMarked
package dev.midturn.checkpoint.archive;

import org.jspecify.annotations.NullMarked;
