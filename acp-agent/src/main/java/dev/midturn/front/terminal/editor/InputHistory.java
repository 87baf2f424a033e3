package dev.midturn.front.terminal.editor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.io.OwnerOnly;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What has been sent or cleared from the editor, in this run and in earlier ones.
 *
 * <p>What is sent goes into a file that is named after its session, so that deleting the session
 * can delete it too, and two terminals never write to the same file.
 */
public final class InputHistory {
  private static final String SUFFIX = ".typed.jsonl";

  /** A longer text is a paste, which nobody searches for. */
  private static final int MAX_SAVED_CHARS = 100_000;

  /** Once this much history has been read, older files are skipped. */
  private static final int MAX_LOADED_BYTES = 2 << 20;

  private static final int MAX_LOADED_FILES = 500;

  private record Line(long at, String text) {}

  private final Path folder;

  /** The latest first, each text once. */
  private final List<String> texts = new ArrayList<>();

  private boolean loaded;

  public InputHistory(Path folder) {
    this.folder = folder;
  }

  /** Reads the files when it is first asked, so that they cost the start nothing. */
  public List<String> latestFirst() {
    if (!loaded) {
      loaded = true;
      Set<String> all = new LinkedHashSet<>(texts);
      load().stream()
          .sorted(Comparator.comparingLong(Line::at).reversed())
          .forEach(line -> all.add(line.text()));
      texts.clear();
      texts.addAll(all);
    }
    return Collections.unmodifiableList(texts);
  }

  /** Adds to the history of this run, without saving it. */
  public void remember(String text) {
    if (!text.isBlank()) {
      texts.remove(text);
      texts.add(0, text);
    }
  }

  /** Saves the text, so that later runs find it. */
  public void save(SessionId session, String text) throws IOException {
    if (text.length() > MAX_SAVED_CHARS) {
      return;
    }
    // With the newline first, a line that a full disk has cut short spoils no other.
    String line = "\n" + Json.write(new Line(System.currentTimeMillis(), text));
    Path file = OwnerOnly.createFolder(folder).resolve(session + SUFFIX);
    try (OutputStream out =
        Channels.newOutputStream(
            Files.newByteChannel(
                file,
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND),
                OwnerOnly.FILE))) {
      out.write(line.getBytes(UTF_8));
    }
  }

  /** Of two lines from the same millisecond, the later one still comes first. */
  private List<Line> load() {
    File[] files = folder.toFile().listFiles((parent, name) -> name.endsWith(SUFFIX));
    List<File> latest =
        Stream.of(requireNonNullElse(files, new File[0]))
            .map(file -> Map.entry(file, -file.lastModified()))
            .sorted(Map.Entry.comparingByValue())
            .limit(MAX_LOADED_FILES)
            .map(Map.Entry::getKey)
            .toList();
    List<Line> lines = new ArrayList<>();
    long bytes = 0;
    for (int i = 0; i < latest.size() && bytes < MAX_LOADED_BYTES; i++) {
      bytes += latest.get(i).length();
      List<Line> own = read(latest.get(i).toPath());
      Collections.reverse(own);
      lines.addAll(own);
    }
    return lines;
  }

  private static List<Line> read(Path file) {
    List<Line> lines = new ArrayList<>();
    try {
      for (String line : new String(Files.readAllBytes(file), UTF_8).strip().lines().toList()) {
        try {
          lines.add(Json.read(line, Line.class));
        } catch (JsonException cutShort) {
          // A damaged line is skipped. The session itself still has the text.
        }
      }
    } catch (IOException deleted) {
      // Its session has just been deleted.
    }
    return lines;
  }
}
