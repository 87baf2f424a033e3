/** Clients for model servers: one retrying HTTP exchange, and a wire format for each provider. */
@NullMarked
package dev.midturn.model;

import org.jspecify.annotations.NullMarked;
