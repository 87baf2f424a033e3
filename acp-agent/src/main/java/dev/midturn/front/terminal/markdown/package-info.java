/** Sets Markdown in rows while it streams. */
@NullMarked
package dev.midturn.front.terminal.markdown;

import org.jspecify.annotations.NullMarked;
