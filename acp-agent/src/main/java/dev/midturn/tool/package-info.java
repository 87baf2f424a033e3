/** Puts a session's tools and system prompt together, and holds what all tools share. */
@NullMarked
package dev.midturn.tool;

import org.jspecify.annotations.NullMarked;
