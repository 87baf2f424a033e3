/** tansr's inputs and events, which are the same over ACP, HTTP and NDJSON. */
@NullMarked
package dev.midturn.front.shared.tansr;

import org.jspecify.annotations.NullMarked;
