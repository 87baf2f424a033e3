package dev.midturn.tool;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads from a regular expression a few words of which every match holds at least one. Where it is
 * unsure it finds none, which is always safe.
 */
final class RequiredWords {
  /** Quoting and comments change what every later character means. */
  private static final Pattern OPAQUE = Pattern.compile("\\\\Q|\\(\\?[a-zA-Z-]*x");

  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:[^a-zA-Z0-9]|[bBdDsSwWAzZhHRtnr](?!\\{g))");
  private static final Pattern CLASS = Pattern.compile("\\[\\^?+(?:\\\\[^c]|[^\\]\\[\\\\])++]");
  private static final Pattern GROUP =
      Pattern.compile("\\((?:\\?(?:<?[=!]|[a-zA-Z-]*:|[a-zA-Z-]+(?=\\)))|(?!\\?))");
  private static final Pattern REPEAT = Pattern.compile("(?:[?*+]|\\{[\\d,]+})++");
  private static final Pattern PLAIN = Pattern.compile("[^\\\\\\[(]");

  private final String regex;
  private int position;
  private boolean understood = true;

  private RequiredWords(String regex) {
    this.regex = regex;
  }

  /** ASCII words, to be looked for in either case. {@code regex} must compile. */
  static List<String> of(String regex) {
    if (OPAQUE.matcher(regex).find()) {
      return List.of();
    }
    RequiredWords reader = new RequiredWords(regex);
    List<String> words = reader.alternatives();
    return reader.understood ? words : List.of();
  }

  /** The length of the shortest word, or 0 if there are none. */
  static int shortest(List<String> words) {
    return words.stream().mapToInt(String::length).min().orElse(0);
  }

  /** Reads up to and including the parenthesis that closes the current group. */
  private List<String> alternatives() {
    List<String> words = new ArrayList<>();
    boolean everyBranchHasOne = true;
    do {
      List<String> branch = branch();
      everyBranchHasOne &= !branch.isEmpty();
      words.addAll(branch);
    } while (regex.startsWith("|", position++));
    return everyBranchHasOne ? words : List.of();
  }

  private List<String> branch() {
    List<String> best = List.of();
    String word = "";
    while (understood && position < regex.length() && "|)".indexOf(regex.charAt(position)) < 0) {
      String group = take(GROUP);
      List<String> inner = group.isEmpty() ? List.of() : alternatives();
      String literal = group.isEmpty() ? literal() : "";
      boolean repeated = !take(REPEAT).isEmpty();
      word = repeated || literal.isEmpty() ? "" : word + literal;
      // A negative look-around asks for its words to be absent.
      List<String> found = word.isEmpty() ? inner : List.of(word);
      if (!repeated && !group.endsWith("!") && shortest(found) > shortest(best)) {
        best = found;
      }
    }
    return best;
  }

  /** Reads one atom, and returns the ASCII character that it stands for, if it is one. */
  private String literal() {
    String escape = take(ESCAPE);
    if (!escape.isEmpty()) {
      return escape.matches(".[ -~&&[^a-zA-Z]]") ? escape.substring(1) : "";
    }
    if (!take(CLASS).isEmpty()) {
      return "";
    }
    String plain = take(PLAIN);
    understood = !plain.isEmpty() && !plain.equals("{");
    return plain.matches("[ -~&&[^.^$?*+]]") ? plain : "";
  }

  private String take(Pattern token) {
    if (position > regex.length()) {
      return "";
    }
    Matcher matcher = token.matcher(regex).region(position, regex.length());
    if (!matcher.lookingAt()) {
      return "";
    }
    position = matcher.end();
    return matcher.group();
  }
}
