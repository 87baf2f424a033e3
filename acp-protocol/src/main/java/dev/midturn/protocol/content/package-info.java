/** ACP's vocabulary for what is said and done in a session, free of any method or transport. */
@NullMarked
package dev.midturn.protocol.content;

import org.jspecify.annotations.NullMarked;
