/** Child agents: starting them, following them, and bringing their reports to their parent. */
@NullMarked
package dev.midturn.session.child;

import org.jspecify.annotations.NullMarked;
