/** What a folder holds, as values. */
@NullMarked
package dev.midturn.checkpoint.tree;

import org.jspecify.annotations.NullMarked;
