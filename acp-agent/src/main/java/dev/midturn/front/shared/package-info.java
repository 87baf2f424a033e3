/** What several fronts, or both ends of a remote connection, have in common. */
@NullMarked
package dev.midturn.front.shared;

import org.jspecify.annotations.NullMarked;
