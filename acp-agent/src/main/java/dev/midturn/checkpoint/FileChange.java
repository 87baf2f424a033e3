package dev.midturn.checkpoint;

import java.util.ArrayList;
import java.util.List;

/** One file's difference between two states, as git reports it. */
record FileChange(String name, Version before, Version after, boolean deleted) {
  /** A file's mode and content. */
  record Version(String mode, String object) {
    static final Version ABSENT = new Version("000000", "0".repeat(40));

    /**
     * Marks a file that exists but is too large or unreadable. Git needs no object for this mode.
     */
    static final Version UNRECORDED = new Version("160000", "1".repeat(40));

    /** A record for {@code update-index --index-info}. */
    String at(String name) {
      return mode + " " + object + "\t" + name;
    }
  }

  /** Reads the output of {@code --raw -z}: ":MODE MODE OBJECT OBJECT STATUS", then the name. */
  static List<FileChange> parse(String output) {
    List<String> records = Git.records(output);
    List<FileChange> changes = new ArrayList<>();
    for (int i = 0; i < records.size(); i += 2) {
      String[] fields = records.get(i).substring(1).split(" ", -1);
      changes.add(
          new FileChange(
              records.get(i + 1),
              new Version(fields[0], fields[2]),
              new Version(fields[1], fields[3]),
              fields[4].equals("D")));
    }
    return changes;
  }
}
