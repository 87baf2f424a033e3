/** OpenAI's two APIs: Responses, and Chat Completions as many other servers speak it. */
@NullMarked
package dev.midturn.model.openai;

import org.jspecify.annotations.NullMarked;
