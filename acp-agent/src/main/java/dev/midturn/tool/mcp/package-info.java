/** The tools and instructions of MCP servers. */
@NullMarked
package dev.midturn.tool.mcp;

import org.jspecify.annotations.NullMarked;
