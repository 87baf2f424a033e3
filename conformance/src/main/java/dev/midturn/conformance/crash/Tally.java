package dev.midturn.conformance.crash;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** What a run did, which shows where its kills landed. */
public final class Tally {
  enum Count {
    ACKNOWLEDGED("inputs acknowledged"),
    STORED_UNANSWERED("inputs stored, with the kill before their receipt"),
    NOT_STORED("inputs refused or never read"),
    PARKED("inputs found parked on load"),
    RETRIED("prompts retried under their keys, each in history once"),
    COMMANDS("queued shell commands"),
    INTERRUPTED("of those, reported as interrupted"),
    PART_WAY("undos and redos that the kill stopped part-way"),
    WHOLE_FILES("files checked after a kill, each whole"),
    REPORTS("children, each reported to its parent once"),
    CUT_SHORT("of those, reported as interrupted"),
    FORWARDED("steers that a child never read, each in its parent's history once"),
    CUTS("connections cut at a random byte"),
    SILENCES("times that all links fell silent"),
    TRANSCRIPTS("transcripts of clients, each equal to the stored one"),
    MODEL_REQUESTS("model requests, all well formed");

    private final String label;

    Count(String label) {
      this.label = label;
    }
  }

  private final Map<Moment, Integer> kills = new EnumMap<>(Moment.class);
  private final Map<Count, Integer> counts = new EnumMap<>(Count.class);

  void killed(Moment moment) {
    kills.merge(moment, 1, Integer::sum);
  }

  void add(Count count, int more) {
    counts.merge(count, more, Integer::sum);
  }

  public int kills() {
    return kills.values().stream().mapToInt(Integer::intValue).sum();
  }

  @Override
  public String toString() {
    StringBuilder text =
        new StringBuilder(line(kills(), "kills " + kills.toString().toLowerCase(Locale.ROOT)));
    counts.forEach((count, number) -> text.append(line(number, count.label)));
    return text.toString();
  }

  private static String line(int count, String label) {
    return String.format("%7d %s\n", count, label);
  }
}
