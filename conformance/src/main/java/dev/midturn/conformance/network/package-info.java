/** A served midturn, its clients, and a proxy that breaks the connections between them. */
@NullMarked
package dev.midturn.conformance.network;

import org.jspecify.annotations.NullMarked;
