/** Getting from nothing to a model that works: choosing it, listing others, and checking it. */
@NullMarked
package dev.midturn.setup;

import org.jspecify.annotations.NullMarked;
