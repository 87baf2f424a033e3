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

  /**
   * A client of {@code midturn web}. It has all of the user's sessions, each in the folder where it
   * is, and chooses the folder of a new one. Other clients may share them.
   */
  record AllFolders() implements Scope {}

  default Cursor.Reader reader() {
    return this instanceof Local ? Cursor.Reader.LOCAL : Cursor.Reader.REMOTE;
  }
}
