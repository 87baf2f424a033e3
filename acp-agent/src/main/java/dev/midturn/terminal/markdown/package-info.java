/** Sets Markdown in rows while it streams. */
@NullMarked
package dev.midturn.terminal.markdown;

import org.jspecify.annotations.NullMarked;
