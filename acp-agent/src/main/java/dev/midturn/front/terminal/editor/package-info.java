/** The text that is being typed: its history, its completions and the files that it names. */
@NullMarked
package dev.midturn.front.terminal.editor;

import org.jspecify.annotations.NullMarked;
