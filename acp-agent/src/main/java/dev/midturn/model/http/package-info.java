/** HTTP to a model server: connections, streamed events, and what a failure means. */
@NullMarked
package dev.midturn.model.http;

import org.jspecify.annotations.NullMarked;
