package dev.midturn.front.terminal.editor;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.concurrent.Daemons;
import dev.midturn.front.terminal.overlay.Picker;
import dev.midturn.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Completes {@code @word} from the files below the folder, or from the folder that a path names.
 */
public final class FileCompleter implements Completer {
  private static final int MAX_OFFERED = 50;
  private static final int MAX_TYPED_CHARS = 1_000;
  private static final Pattern TYPED =
      Pattern.compile("(?<![^\\s(])@(?:\"([^\"\\n]*)|([^\\s\"@]*))\\z");
  private static final Pattern OUTSIDE = Pattern.compile("(?:~|\\.\\.?)?/.*");

  /** How well a name fits what was typed, the best first. */
  private enum Fit {
    WHOLE,
    START,
    IN_NAME,
    IN_PATH,
    LETTERS_IN_ORDER
  }

  /** The name of a file, or of a folder if it ends in a slash. */
  private record Name(String text, String lower, int lastPart) {
    static Name of(String text) {
      String lower = text.toLowerCase(Locale.ROOT);
      return new Name(text, lower, lower.lastIndexOf('/', lower.length() - 2) + 1);
    }
  }

  private final LocalFiles files;
  private final Executor loop;
  private final String remark;

  /** The shortest first. */
  private List<Name> index = List.of();

  private boolean indexing;

  /** The word that {@link #offered} is for; null while no mention is being typed. */
  private @Nullable String query;

  private List<String> offered = List.of();

  /** {@code remark} stands beside each name. */
  public FileCompleter(LocalFiles files, Executor loop, String remark) {
    this.files = files;
    this.loop = loop;
    this.remark = remark;
  }

  @Override
  public List<Picker.Item<Completion>> complete(String beforeCursor) {
    int end = beforeCursor.length();
    Matcher typed = TYPED.matcher(beforeCursor).useTransparentBounds(true);
    if (beforeCursor.startsWith("!")
        || !typed.region(Math.max(0, end - MAX_TYPED_CHARS), end).find()) {
      query = null;
      return List.of();
    }
    String word = requireNonNullElse(typed.group(1), typed.group(2));
    if (query == null) {
      reindex(); // The agent may have added files since the last mention.
    }
    if (!word.equals(query)) {
      query = word;
      offered = search(word);
    }
    return offered.stream()
        .map(name -> new Picker.Item<>(new Completion(typed.start(), written(name)), name, remark))
        .toList();
  }

  /** A folder stays open, for the name of something in it. */
  private static String written(String name) {
    String mention = FileMentions.of(name);
    return name.endsWith("/") ? mention.replaceFirst("\"$", "") : mention + " ";
  }

  private void reindex() {
    if (!indexing) {
      indexing = true;
      Daemons.call("files", () -> index(files.names()))
          .whenCompleteAsync(
              (names, failure) -> {
                indexing = false;
                index = requireNonNullElse(names, index);
                offered = query == null ? List.of() : search(query);
              },
              loop);
    }
  }

  private static List<Name> index(List<String> fileNames) {
    Set<String> all = new HashSet<>(fileNames);
    for (String name : fileNames) {
      int slash = name.lastIndexOf('/');
      while (slash > 0 && all.add(name.substring(0, slash + 1))) {
        slash = name.lastIndexOf('/', slash - 1);
      }
    }
    return all.stream()
        .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
        .map(Name::of)
        .toList();
  }

  private List<String> search(String word) {
    String lower = word.toLowerCase(Locale.ROOT);
    Map<Fit, List<String>> found = new EnumMap<>(Fit.class);
    for (Name name : OUTSIDE.matcher(word).matches() ? entries(word) : index) {
      Fit fit = fit(name, lower);
      if (fit != null) {
        found.computeIfAbsent(fit, none -> new ArrayList<>()).add(name.text());
      }
    }
    if (found.size() > 1) {
      found.remove(Fit.LETTERS_IN_ORDER); // Loose matches are dropped when there is a close one.
    }
    return found.values().stream().flatMap(List::stream).limit(MAX_OFFERED).toList();
  }

  /** What is in the folder that {@code path} has reached. */
  private List<Name> entries(String path) {
    String folder = path.substring(0, path.lastIndexOf('/') + 1);
    try {
      return index(
              Folders.list(files.resolve(folder)).stream()
                  .map(entry -> entry.getFileName() + (Files.isDirectory(entry) ? "/" : ""))
                  .toList())
          .stream()
          .map(name -> Name.of(folder + name.text()))
          .toList();
    } catch (IOException | InvalidPathException e) {
      return List.of();
    }
  }

  private static @Nullable Fit fit(Name name, String typed) {
    String path = name.lower();
    int at = 0;
    for (int i = 0; i < typed.length(); i++) {
      at = path.indexOf(typed.charAt(i), at) + 1;
      if (at == 0) {
        return null;
      }
    }
    if (path.equals(typed)) {
      return Fit.WHOLE;
    } else if (path.startsWith(typed) || path.startsWith(typed, name.lastPart())) {
      return Fit.START;
    } else if (path.indexOf(typed, name.lastPart()) >= 0) {
      return Fit.IN_NAME;
    }
    return path.contains(typed) ? Fit.IN_PATH : Fit.LETTERS_IN_ORDER;
  }
}
