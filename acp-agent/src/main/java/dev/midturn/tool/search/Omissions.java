package dev.midturn.tool.search;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.port.Excerpt;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** What a scan did not look into, so that finding nothing is not taken for there being nothing. */
final class Omissions {
  private static final int MAX_NAMES = 8;
  private static final int MAX_NAME_CHARS = 100;
  private static final String NAME_IT = " To include one, call again with its path.";

  enum Reason {
    IGNORED("Left out, as git ignores them", NAME_IT, false),
    LINK("Links, which were not followed", NAME_IT, false),
    BINARY("Not searched, as they are binary", NAME_IT, false),
    MIDTURNS_OWN("Left out, as they are midturn's own", "", false),
    SECRET(
        "Not searched, as they may hold secrets",
        " To search one, give its path as the glob, which asks the user.",
        true),
    UNREADABLE("Could not be read", "", true),
    NOT_UTF8("Not UTF-8, so only their ASCII is matched and shown correctly", "", true);

    private final String heading;
    private final String advice;

    /** False for routine omissions, which are mentioned only if nothing was found. */
    private final boolean alwaysTold;

    Reason(String heading, String advice, boolean alwaysTold) {
      this.heading = heading;
      this.advice = advice;
      this.alwaysTold = alwaysTold;
    }
  }

  /**
   * A count, and a few names. The shortest are kept, so thread timing does not change the result.
   */
  private static final class Sample {
    private final NavigableSet<String> names =
        new TreeSet<>(Comparator.comparingInt(String::length).thenComparing(String::compareTo));
    private int count;
  }

  @GuardedBy("this")
  private final Map<Reason, Sample> samples = new EnumMap<>(Reason.class);

  synchronized void add(Reason reason, String name) {
    Sample sample = samples.computeIfAbsent(reason, first -> new Sample());
    sample.count++;
    sample.names.add(Excerpt.abbreviate(name, MAX_NAME_CHARS));
    if (sample.names.size() > MAX_NAMES) {
      sample.names.pollLast();
    }
  }

  synchronized List<String> notes(boolean nothingFound) {
    List<String> notes = new ArrayList<>();
    samples.forEach(
        (reason, sample) -> {
          int more = sample.count - sample.names.size();
          if (nothingFound || reason.alwaysTold) {
            notes.add(
                "[%s: %s%s.%s]"
                    .formatted(
                        reason.heading,
                        String.join(", ", sample.names),
                        more == 0 ? "" : " and " + more + " more",
                        reason.advice));
          }
        });
    return notes;
  }
}
