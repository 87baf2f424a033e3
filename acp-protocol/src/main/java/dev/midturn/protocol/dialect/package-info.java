/** The four ACP extensions through which input reaches a running turn. */
@NullMarked
package dev.midturn.protocol.dialect;

import org.jspecify.annotations.NullMarked;
