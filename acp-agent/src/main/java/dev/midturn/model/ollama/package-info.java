/** Ollama's own chat API. */
@NullMarked
package dev.midturn.model.ollama;

import org.jspecify.annotations.NullMarked;
