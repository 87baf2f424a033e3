/** Makes any conversation and any tools acceptable to one model, and learns from its refusals. */
@NullMarked
package dev.midturn.model.request;

import org.jspecify.annotations.NullMarked;
