package dev.midturn.tool.search;

import dev.midturn.port.ToolException;
import dev.midturn.tool.file.Spelling;
import dev.midturn.tool.file.WorkspaceBoundary;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Selects paths as ripgrep's globs do: without a slash it matches a name at any depth, and a folder
 * stands for all that is in it. The JDK's globs do neither, and cannot be stopped. A real name
 * matches as it is written, whatever brackets and braces it has. One thread at a time may match.
 *
 * @param text relative to the workspace, as its {@link Spelling#appearance}
 */
record Glob(String text, boolean atAnyDepth, @Nullable Matcher matcher) {
  private static final int MAX_CHARS = 1000;
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\*\\*+/|\\*\\*+|\\\\.|\\[[!^]?[^\\]\\[/]+]|\\{[^{},*?]*}|\\{\\{[^{},*?]*}}|.",
          Pattern.DOTALL);

  /** A missing or empty glob selects everything. */
  static Glob parse(@Nullable String typed, WorkspaceBoundary boundary) throws ToolException {
    String glob = relative(typed == null ? "" : typed.strip(), boundary);
    boolean atAnyDepth = !glob.contains("/");
    glob = Spelling.appearance(glob.replaceAll("(?<=^|/)(?:\\./|/)+", ""));
    if (glob.isEmpty() || glob.equals(".")) {
      return new Glob("", false, null);
    }
    int real = realPrefixLength(glob, boundary.root());
    if (real == 0 && glob.startsWith("!")) {
      throw new ToolException("A glob cannot leave files out with !. Name those that you want.");
    }
    try {
      String regex =
          (atAnyDepth ? "(?:.*/)?" : "")
              + Pattern.quote(glob.substring(0, real))
              + regex(glob.substring(real))
              + "(?:/.*)?";
      return new Glob(glob, atAnyDepth, new StoppablePattern(regex, Pattern.DOTALL).matcher());
    } catch (PatternSyntaxException e) {
      throw new ToolException(glob + " is not a valid glob: check its braces and brackets.");
    }
  }

  /** The glob, read as a path from the workspace. */
  String asPath() {
    return text.isEmpty() ? "." : "./" + text;
  }

  boolean matches(String path, TimedScan scan) {
    return matcher == null || matcher.reset(scan.guard(Spelling.appearance(path))).matches();
  }

  /** Whether anything in {@code folder} could match. */
  boolean reachesInto(String folder, TimedScan scan) {
    return matcher == null || atAnyDepth || matches(folder + "/", scan) || matcher.hitEnd();
  }

  /** Whether the glob is {@code path}, or leads through it, with no wildcard on the way. */
  boolean spellsOut(String path) {
    String name = Spelling.appearance(path);
    return text.startsWith(name)
        && (text.length() == name.length() || text.charAt(name.length()) == '/');
  }

  /** Whether the glob picks {@code path} by its path or its own name, not just by a wildcard. */
  boolean names(String path) {
    return spellsOut(path) || (atAnyDepth && spellsOut(path.substring(path.lastIndexOf('/') + 1)));
  }

  private static String relative(String typed, WorkspaceBoundary boundary) throws ToolException {
    if (typed.length() > MAX_CHARS || typed.contains("\0")) {
      throw new ToolException("A glob has at most " + MAX_CHARS + " characters, and no NUL.");
    }
    String glob = Spelling.asPath(typed, boundary.places().userHome());
    for (Path root : List.of(boundary.root(), boundary.resolve(".").real())) {
      String start = root.toString().replaceFirst("/$", "");
      if ((glob + "/").startsWith(start + "/") && !glob.isEmpty()) {
        glob = "." + glob.substring(start.length());
      }
    }
    if (glob.startsWith("/") || List.of(glob.split("/", -1)).contains("..")) {
      throw new ToolException(
          glob
              + " cannot be followed: it leads to a folder that tools may not read, or has .. after a wildcard.");
    }
    return glob.replaceFirst("/+$", "");
  }

  /** How much of {@code glob} is the names of entries that exist, with no star among them. */
  private static int realPrefixLength(String glob, Path root) {
    int real = 0;
    while (real < glob.length()) {
      int slash = glob.indexOf('/', real + 1);
      String prefix = slash < 0 ? glob : glob.substring(0, slash);
      if (prefix.contains("*") || !Files.exists(root.resolve(prefix), LinkOption.NOFOLLOW_LINKS)) {
        break;
      }
      real = prefix.length();
    }
    return real;
  }

  private static String regex(String glob) {
    StringBuilder regex = new StringBuilder();
    int braces = 0;
    for (Matcher tokens = TOKEN.matcher(glob); tokens.find(); ) {
      String token = tokens.group();
      if (token.startsWith("**")) {
        regex.append(token.endsWith("/") ? "(?:.*/)?" : ".*");
      } else if (token.equals("*") || token.equals("?")) {
        regex.append(token.equals("*") ? "[^/]*" : "[^/]");
      } else if (token.equals("{")) {
        braces++;
        regex.append("(?:");
      } else if (braces > 0 && token.equals(",")) {
        regex.append('|');
      } else if (braces > 0 && token.equals("}")) {
        braces--;
        regex.append(')');
      } else if (token.startsWith("{")) {
        regex.append(asWrittenOr(token, Pattern.quote(token.replaceAll("[{}]", ""))));
      } else if (token.startsWith("[") && token.length() > 1) {
        regex.append(asWrittenOr(token, token.replaceFirst("^\\[[!^]", "[^/")));
      } else {
        regex.append(Pattern.quote(token.replaceFirst("^\\\\(?=.)", "")));
      }
    }
    return regex.toString();
  }

  /** Web frameworks and templates have folders that are really named [user-id] or {{name}}. */
  private static String asWrittenOr(String token, String meaning) {
    try {
      return "(?:" + Pattern.quote(token) + "|" + Pattern.compile(meaning) + ")";
    } catch (PatternSyntaxException e) {
      return Pattern.quote(token);
    }
  }
}
