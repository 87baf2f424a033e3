/** Listing and searching a workspace, within a time limit. */
@NullMarked
package dev.midturn.tool.search;

import org.jspecify.annotations.NullMarked;
