/** Confines commands to the workspace, with bubblewrap on Linux and sandbox-exec on macOS. */
@NullMarked
package dev.midturn.tool.sandbox;

import org.jspecify.annotations.NullMarked;
