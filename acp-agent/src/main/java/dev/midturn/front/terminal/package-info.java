/**
 * The terminal client: an ACP client like any editor, so it serves a remote agent as well as a
 * local one. The transcript scrolls in the terminal's own buffer, and only the panel under it is
 * redrawn.
 *
 * <p>{@code TerminalClient} puts the parts together. A key is named in {@code screen.Key}, decoded
 * in {@code screen.Keymap}, and bound or obeyed in {@code KeyDispatcher}. A slash command is a
 * {@code command.LocalCommand}. Either can open an {@code overlay.Picker}.
 *
 * <p>Concurrency: keys, updates, answers and signals become tasks on one {@code UiLoop}. Its thread
 * owns all state and the screen, and never waits for the agent.
 */
@NullMarked
package dev.midturn.front.terminal;

import org.jspecify.annotations.NullMarked;
