/** The agent's loop, and the life of the turns that run it. */
@NullMarked
package dev.midturn.session.turn;

import org.jspecify.annotations.NullMarked;
