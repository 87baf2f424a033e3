package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.io.Folders;
import dev.midturn.port.Excerpt;
import dev.midturn.port.ToolException;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which a model can spell a path other than as it is stored. */
public final class Spelling {
  private static final Pattern LOCAL_URI =
      Pattern.compile("(?is)file:(?://(?:localhost)?(?=/)|(?!//))(/[^#?]*).*");
  private static final Pattern ANY_URI = Pattern.compile("(?i)[a-z][a-z0-9+.-]*://");
  private static final Pattern SPACE = Pattern.compile("\\p{Zs}");
  private static final Pattern HAS_NO_LOOK_ALIKE = Pattern.compile("[\\w.]*");

  private Spelling() {}

  /** {@code typed} as a path, if it is a file URI or starts at the home folder. */
  public static String asPath(String typed, Path home) throws ToolException {
    Matcher local = LOCAL_URI.matcher(typed);
    if (local.matches()) {
      try {
        return URLDecoder.decode(local.group(1).replace("+", "%2B"), UTF_8);
      } catch (IllegalArgumentException e) {
        return local.group(1); // It was never encoded, and its name has a percent sign.
      }
    } else if (ANY_URI.matcher(typed).lookingAt()) {
      throw new ToolException(
          Excerpt.abbreviate(typed, 300) + " is a URL, not the path of a file on this machine.");
    }
    return Folders.expandHome(typed, home);
  }

  /** Normalises accents, spaces, quotes and hyphens, which a model does not copy exactly. */
  public static String appearance(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (name.charAt(i) > '~') {
        return SPACE
            .matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
            .replaceAll(" ")
            .replaceAll("[‘’]", "'")
            .replaceAll("[“”]", "\"")
            .replaceAll("[\u2010\u2011]", "-");
      }
    }
    return name;
  }

  /** The entry of {@code folder} called {@code name}, or else the one that looks the same. */
  static Path entry(Path folder, String name) throws ToolException {
    Path exact = folder.resolve(name);
    if (HAS_NO_LOOK_ALIKE.matcher(name).matches()
        || Files.exists(exact, LinkOption.NOFOLLOW_LINKS)) {
      return exact;
    }
    String wanted = appearance(name);
    List<Path> alike;
    try {
      alike =
          Folders.list(folder).stream()
              .filter(it -> appearance(Folders.name(it)).equals(wanted))
              .toList();
    } catch (IOException e) {
      return exact; // Whoever uses it finds out what is wrong with the folder.
    }
    if (alike.size() > 1) {
      throw new ToolException(
          "Nothing is named exactly %s, and %s names look like it. `ls -b` tells them apart."
              .formatted(name, alike.size()));
    }
    return alike.isEmpty() ? exact : alike.get(0);
  }
}
