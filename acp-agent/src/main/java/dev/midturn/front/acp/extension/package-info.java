/** The four extensions through which ACP clients send input to a running turn. */
@NullMarked
package dev.midturn.front.acp.extension;

import org.jspecify.annotations.NullMarked;
