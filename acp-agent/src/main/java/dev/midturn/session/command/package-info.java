/** What a prompt means, and the slash commands that midturn answers itself. */
@NullMarked
package dev.midturn.session.command;

import org.jspecify.annotations.NullMarked;
