/** Strict binding between JSON and records: nothing is coerced, and every error names its field. */
@NullMarked
package dev.midturn.protocol.json;

import org.jspecify.annotations.NullMarked;
