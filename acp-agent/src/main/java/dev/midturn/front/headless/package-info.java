/** {@code midturn run}: one turn for a script, steered by tansr's control frames if it likes. */
@NullMarked
package dev.midturn.front.headless;

import org.jspecify.annotations.NullMarked;
