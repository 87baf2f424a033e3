/** JSON-RPC as ACP speaks it: frames, dispatch, cancellation and the stdio transport. */
@NullMarked
package dev.midturn.protocol.rpc;

import org.jspecify.annotations.NullMarked;
