/** JSON-RPC as ACP speaks it: lsp4j dispatches and correlates; this adds framing and strictness. */
@NullMarked
package dev.midturn.protocol.rpc;

import org.jspecify.annotations.NullMarked;
