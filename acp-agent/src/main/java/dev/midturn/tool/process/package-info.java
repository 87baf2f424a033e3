/** Running commands and servers so that none waits for a terminal or outlives the agent. */
@NullMarked
package dev.midturn.tool.process;

import org.jspecify.annotations.NullMarked;
