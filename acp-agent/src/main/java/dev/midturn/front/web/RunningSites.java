package dev.midturn.front.web;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where this user's pages are being served, so that another process can print a link to one. */
public final class RunningSites {
  /**
   * A page that a process serves.
   *
   * @param url where browsers reach it
   * @param workspace null if it shows all folders
   * @param startedAtSeconds tells its process from a later one with the same id
   */
  public record Entry(
      String url, int port, @Nullable String workspace, long process, long startedAtSeconds) {}

  /** Linux derives a process's start from the time of booting, which shifts as the clock is set. */
  private static final long START_TOLERANCE_SECONDS = 600;

  private final RecordFolder<Entry> entries;

  public RunningSites(Path folder) {
    this.entries = new RecordFolder<>(folder.resolve("sites"), Entry.class);
  }

  /** Lists a page for as long as this process lives. */
  public Entry add(String url, int port, @Nullable String workspace) {
    ProcessHandle self = ProcessHandle.current();
    Entry entry = new Entry(url, port, workspace, self.pid(), startOf(self).orElse(0L));
    entries.put(Long.toString(self.pid()), entry);
    return entry;
  }

  public List<Entry> list() {
    List<Entry> running = new ArrayList<>();
    entries
        .all()
        .forEach(
            (key, entry) -> {
              if (isAlive(entry)) {
                running.add(entry);
              } else {
                entries.remove(key);
              }
            });
    return running;
  }

  private static boolean isAlive(Entry entry) {
    return ProcessHandle.of(entry.process())
        .flatMap(RunningSites::startOf)
        .filter(start -> Math.abs(start - entry.startedAtSeconds()) < START_TOLERANCE_SECONDS)
        .isPresent();
  }

  private static Optional<Long> startOf(ProcessHandle process) {
    return process.info().startInstant().map(Instant::getEpochSecond);
  }
}
