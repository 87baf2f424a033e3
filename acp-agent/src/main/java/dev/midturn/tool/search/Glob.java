package dev.midturn.tool.search;

import dev.midturn.port.ToolException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Selects paths as ripgrep's globs do: without a slash it matches a name at any depth, and a folder
 * stands for all that is in it. The JDK's globs do neither, and cannot be stopped.
 */
final class Glob {
  private static final int MAX_CHARS = 1000;
  private static final Pattern TOKEN =
      Pattern.compile("\\*\\*+/|\\*\\*+|\\\\.|\\[[!^]?[^\\]\\[]+]|.", Pattern.DOTALL);

  private final @Nullable Pattern pattern;

  private Glob(@Nullable Pattern pattern) {
    this.pattern = pattern;
  }

  /** A missing or empty glob selects everything. */
  static Glob parse(@Nullable String typed, Path root) throws ToolException {
    String glob = typed == null ? "" : typed.strip();
    if (glob.length() > MAX_CHARS) {
      throw new ToolException("A glob has at most " + MAX_CHARS + " characters.");
    }
    if ((glob + "/").startsWith(root + "/")) {
      glob = "." + glob.substring(root.toString().length());
    }
    if (glob.startsWith("/") || List.of(glob.split("/", -1)).contains("..")) {
      throw new ToolException(glob + " is outside the workspace. Give a glob relative to it.");
    }
    glob = glob.replaceFirst("/+$", "");
    if (glob.isEmpty() || glob.equals(".")) {
      return new Glob(null);
    }
    String depth = glob.contains("/") ? "" : "(?:.*/)?";
    try {
      String regex = regex(glob.replaceFirst("^\\./", ""));
      return new Glob(Pattern.compile(depth + regex + "(?:/.*)?", Pattern.DOTALL));
    } catch (PatternSyntaxException e) {
      throw new ToolException(glob + " is not a valid glob: check its braces and brackets.");
    }
  }

  boolean matches(String path, TimedScan scan) {
    return pattern == null || pattern.matcher(scan.guard(path)).matches();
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
      } else if (token.startsWith("[") && token.length() > 1) {
        // Web frameworks have folders that are really named [id].
        regex.append("(?:" + token.replaceFirst("^\\[!", "[^") + "|" + Pattern.quote(token) + ")");
      } else {
        regex.append(Pattern.quote(token.replaceFirst("^\\\\(?=.)", "")));
      }
    }
    return regex.toString();
  }
}
