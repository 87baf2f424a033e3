/** The ways through the sandbox's wall: a proxy that grants hosts, and the ports of its servers. */
@NullMarked
package dev.midturn.tool.sandbox.network;

import org.jspecify.annotations.NullMarked;
