/** Version 2 of ACP: its methods, and its words for what a view shows. */
@NullMarked
package dev.midturn.front.acp.v2;

import org.jspecify.annotations.NullMarked;
