/** The terminal's side of ACP: what it sends, and what it knows of the session. */
@NullMarked
package dev.midturn.front.terminal.agent;

import org.jspecify.annotations.NullMarked;
