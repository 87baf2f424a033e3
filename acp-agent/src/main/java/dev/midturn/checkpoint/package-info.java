/** Snapshots of workspaces in git repositories of midturn's own, and going back to them. */
@NullMarked
package dev.midturn.checkpoint;

import org.jspecify.annotations.NullMarked;
