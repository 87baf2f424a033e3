/** The ways in: each front turns one protocol or user interface into calls on a session. */
@NullMarked
package dev.midturn.front;

import org.jspecify.annotations.NullMarked;
