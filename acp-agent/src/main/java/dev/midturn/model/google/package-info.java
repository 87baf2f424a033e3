/** Google's native Gemini API. */
@NullMarked
package dev.midturn.model.google;

import org.jspecify.annotations.NullMarked;
