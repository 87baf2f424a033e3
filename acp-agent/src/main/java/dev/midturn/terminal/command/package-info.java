/** The slash commands that the terminal answers itself. */
@NullMarked
package dev.midturn.terminal.command;

import org.jspecify.annotations.NullMarked;
