package dev.midturn.front.acp;

import dev.midturn.history.Entry;
import dev.midturn.journal.StoredJournal;
import dev.midturn.port.Excerpt;
import dev.midturn.protocol.content.ContentBlock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looks for a phrase in what the user and the model have said, whatever its case. */
final class SessionSearch {
  private static final int CHARS_BEFORE = 12;
  private static final int CHARS_AFTER = 40;

  private final Pattern phrase;
  private @Nullable String excerpt;

  private SessionSearch(String phrase) {
    this.phrase =
        Pattern.compile(phrase, Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  }

  /** The words around its first use, on one line. */
  static @Nullable String excerpt(StoredJournal journal, String phrase) {
    SessionSearch search = new SessionSearch(phrase);
    journal.messages(said -> search.read(said.entry()));
    return search.excerpt;
  }

  private void read(Entry entry) {
    if (entry instanceof Entry.User user) {
      read(ContentBlock.display(user.content()));
    } else if (entry instanceof Entry.Assistant assistant) {
      read(assistant.message().text());
    }
  }

  private void read(String text) {
    Matcher match = phrase.matcher(text);
    if (excerpt == null && match.find()) {
      int start = Excerpt.start(text, Math.max(0, match.start() - CHARS_BEFORE)).length();
      excerpt =
          Excerpt.start(text, match.end() + CHARS_AFTER)
              .substring(start)
              .replaceAll("\\s+", " ")
              .strip();
    }
  }
}
