/** One client's view of a session: what it is shown of the journal, in either version of ACP. */
@NullMarked
package dev.midturn.front.acp.view;

import org.jspecify.annotations.NullMarked;
