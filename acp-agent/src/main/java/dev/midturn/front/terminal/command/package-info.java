/** The slash commands that the terminal answers itself. */
@NullMarked
package dev.midturn.front.terminal.command;

import org.jspecify.annotations.NullMarked;
