/** What takes the keys for a while in place of the editor: a list to pick from, or a pager. */
@NullMarked
package dev.midturn.front.terminal.overlay;

import org.jspecify.annotations.NullMarked;
