/** Getting a model and MCP servers to work: choosing, signing in, listing and checking. */
@NullMarked
package dev.midturn.setup;

import org.jspecify.annotations.NullMarked;
