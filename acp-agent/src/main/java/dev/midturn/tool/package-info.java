/** What the model can do in a workspace: files, search, commands, a plan and MCP servers. */
@NullMarked
package dev.midturn.tool;

import org.jspecify.annotations.NullMarked;
