/** Reading and changing the files of a workspace, and which of them tools may touch. */
@NullMarked
package dev.midturn.tool.file;

import org.jspecify.annotations.NullMarked;
