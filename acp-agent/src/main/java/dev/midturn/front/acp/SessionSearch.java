package dev.midturn.front.acp;

import dev.midturn.history.Entry;
import dev.midturn.journal.StoredJournal;
import dev.midturn.port.Excerpt;
import dev.midturn.protocol.content.ContentBlock;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Looks for a phrase in what the user and the model have said, whatever its case. */
final class SessionSearch {
  private static final int CHARS_BEFORE = 12;
  private static final int CHARS_AFTER = 40;

  private final Pattern phrase;

  SessionSearch(String phrase) {
    this.phrase =
        Pattern.compile(phrase, Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  }

  /** The words around its first use, on one line. It reads no further than that. */
  Optional<String> excerpt(StoredJournal journal) {
    return journal.firstInMessages(entry -> excerpt(wordsOf(entry)));
  }

  private static String wordsOf(Entry entry) {
    return entry instanceof Entry.User user
        ? ContentBlock.display(user.content())
        : entry instanceof Entry.Assistant assistant ? assistant.message().text() : "";
  }

  private Optional<String> excerpt(String text) {
    Matcher match = phrase.matcher(text);
    if (!match.find()) {
      return Optional.empty();
    }
    int start = Excerpt.start(text, Math.max(0, match.start() - CHARS_BEFORE)).length();
    return Optional.of(
        Excerpt.start(text, match.end() + CHARS_AFTER)
            .substring(start)
            .replaceAll("\\s+", " ")
            .strip());
  }
}
