/** Records what the agent changes in a workspace, and takes it back. */
@NullMarked
package dev.midturn.checkpoint;

import org.jspecify.annotations.NullMarked;
