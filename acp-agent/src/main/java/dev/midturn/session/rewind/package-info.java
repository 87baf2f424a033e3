/** Going back in a conversation, with the files that the agent changed since, and forward again. */
@NullMarked
package dev.midturn.session.rewind;

import org.jspecify.annotations.NullMarked;
