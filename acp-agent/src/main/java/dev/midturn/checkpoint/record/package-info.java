/** Takes snapshots, and works out which changes between two of them are the agent's. */
@NullMarked
package dev.midturn.checkpoint.record;

import org.jspecify.annotations.NullMarked;
