package dev.midturn.acp;

import java.nio.file.Path;

/** How much a client has to say about where and how its sessions work. */
sealed interface Scope {
  record Local() implements Scope {}

  /** {@code workspace} is a real path. Sessions of other folders do not exist for this client. */
  record Served(Path workspace) implements Scope {}
}
