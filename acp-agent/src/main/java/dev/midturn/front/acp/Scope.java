package dev.midturn.front.acp;

import dev.midturn.journal.Cursor;
import java.nio.file.Path;

/** How much a client has to say about where and how its sessions work. */
public sealed interface Scope {
  record Local() implements Scope {}

  /**
   * One of a server's clients.
   *
   * @param workspace a real path; sessions of other folders do not exist for this client
   * @param keepsPosition whether it is told its place in each journal, to resume there after a
   *     restart
   */
  record Served(Path workspace, boolean keepsPosition) implements Scope {}

  default Cursor.Reader reader() {
    return this instanceof Served ? Cursor.Reader.REMOTE : Cursor.Reader.LOCAL;
  }
}
