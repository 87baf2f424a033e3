/**
 * A scripted model server on loopback. It speaks the APIs of OpenAI, Anthropic, Google and Ollama,
 * holds each request until a scenario answers it, and notes any that a real provider would refuse.
 */
@NullMarked
package dev.midturn.conformance.model;

import org.jspecify.annotations.NullMarked;
