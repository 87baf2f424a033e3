package dev.midturn.protocol.json;

import org.jspecify.annotations.Nullable;

/**
 * What midturn's linker adds to each record, so that it can be written without reflection. Java 25
 * generates code for the first fields that are read reflectively.
 */
public interface LinkedRecord {
  /** In the order of their declaration. */
  @Nullable Object[] componentValues();
}
