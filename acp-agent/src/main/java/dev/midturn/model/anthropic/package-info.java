/** Anthropic's Messages API. */
@NullMarked
package dev.midturn.model.anthropic;

import org.jspecify.annotations.NullMarked;
