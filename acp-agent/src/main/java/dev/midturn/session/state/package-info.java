/** What an open session keeps between turns, and the lock that orders its changes. */
@NullMarked
package dev.midturn.session.state;

import org.jspecify.annotations.NullMarked;
