/** Runs git without letting a repository start programs, and reads its index. */
@NullMarked
package dev.midturn.git;

import org.jspecify.annotations.NullMarked;
