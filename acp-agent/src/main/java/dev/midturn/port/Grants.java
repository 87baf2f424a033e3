package dev.midturn.port;

import java.io.IOException;
import java.util.List;

/** What the user always allows in a workspace, such as the command prefix {@code git status}. */
public interface Grants {
  /** Remembers nothing. */
  Grants NONE = new Grants() {};

  /** In alphabetical order. */
  default List<String> list() {
    return List.of();
  }

  default void add(String prefix) throws IOException {
    throw new IOException("these tools keep no permissions");
  }

  default void revoke(String prefix) throws IOException {}
}
