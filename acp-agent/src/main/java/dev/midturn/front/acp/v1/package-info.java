/** Version 1 of ACP: its methods in, and a session's journal out as its updates. */
@NullMarked
package dev.midturn.front.acp.v1;

import org.jspecify.annotations.NullMarked;
