/** A typed ACP client, for editor plugins and other JVM programs that drive an agent. */
@NullMarked
package dev.midturn.protocol.client;

import org.jspecify.annotations.NullMarked;
