package dev.midturn.session;

import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.port.Excerpt;
import dev.midturn.protocol.id.SessionId;
import org.jspecify.annotations.Nullable;

/** Gives a session the title that its user has chosen. */
final class Titles {
  private static final int TITLE_LENGTH = 200;

  private Titles() {}

  /**
   * A session that is {@code open} here also tells its clients. Returns the title as it is stored.
   */
  static String set(Store store, SessionId id, @Nullable Session open, String wanted) {
    String title =
        Excerpt.abbreviate(wanted.replaceAll("[\\s\\p{Cntrl}]+", " ").strip(), TITLE_LENGTH);
    if (title.isEmpty()) {
      throw Refusal.invalid("The title is empty");
    }
    if (open == null) {
      store.change(
          tables -> {
            tables.sessions().require(id);
            tables.sessions().setTitle(id, title);
          });
    } else {
      open.setTitle(title);
    }
    return title;
  }
}
