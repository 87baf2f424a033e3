/** What a model is shown of a session's history, and how that is made to fit its window. */
@NullMarked
package dev.midturn.session.context;

import org.jspecify.annotations.NullMarked;
