/** What the adapters of all APIs share: writing a request, and collecting a response. */
@NullMarked
package dev.midturn.model.format;

import org.jspecify.annotations.NullMarked;
