/** Version 1 of the Agent Client Protocol: the methods of both sides and their records. */
@NullMarked
package dev.midturn.protocol.acp;

import org.jspecify.annotations.NullMarked;
