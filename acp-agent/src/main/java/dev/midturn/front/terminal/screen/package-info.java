/** The terminal itself: keys in, rows out, and the one thread that draws. */
@NullMarked
package dev.midturn.front.terminal.screen;

import org.jspecify.annotations.NullMarked;
