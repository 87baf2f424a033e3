/**
 * OAuth sign-ins, to ChatGPT and to MCP servers: getting tokens, keeping them, and renewing them.
 */
@NullMarked
package dev.midturn.auth;

import org.jspecify.annotations.NullMarked;
