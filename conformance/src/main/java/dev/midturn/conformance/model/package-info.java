/**
 * A scripted model server on loopback. It speaks OpenAI's chat completions and Anthropic's Messages
 * format, holds each request until a scenario answers it, and notes any that a real provider would
 * refuse.
 */
@NullMarked
package dev.midturn.conformance.model;

import org.jspecify.annotations.NullMarked;
