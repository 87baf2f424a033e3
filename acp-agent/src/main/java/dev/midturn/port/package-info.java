/** What a session needs from outside: a model and tools. Implement these to bring your own. */
@NullMarked
package dev.midturn.port;

import org.jspecify.annotations.NullMarked;
