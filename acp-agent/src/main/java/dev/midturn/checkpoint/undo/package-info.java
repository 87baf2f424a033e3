/** Plans an undo, keeps copies of what it will replace, and carries it out. */
@NullMarked
package dev.midturn.checkpoint.undo;

import org.jspecify.annotations.NullMarked;
