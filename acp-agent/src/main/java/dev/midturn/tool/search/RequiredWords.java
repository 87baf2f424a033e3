package dev.midturn.tool.search;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads from a regular expression a few words of which every match holds at least one. Where it is
 * unsure it finds none, which is always safe.
 */
final class RequiredWords {
  /** Quoting, comments and Unicode classes change what every later character means. */
  private static final Pattern OPAQUE = Pattern.compile("\\\\Q|\\(\\?[a-zA-Z-]*[xU]");

  private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[a-zA-Z]*i");

  /** When case is ignored, dotted and dotless i, long s and the Kelvin sign match ASCII letters. */
  private static final List<Word> CASES_OF_ASCII =
      Stream.of("\u0130", "\u0131", "\u017f", "\u212a").map(Word::exactly).toList();

  private static final Pattern ATOM =
      Pattern.compile(
          "\\\\(?:[^a-zA-Z0-9]|[bBdDsSwWAzZhHRtnr](?!\\{g))"
              + "|\\[\\^?+(?:\\\\[^c]|[^\\]\\[\\\\])++]"
              + "|[^\\\\\\[({]");

  /** An atom that always stands for one ASCII character. */
  private static final Pattern LETTER =
      Pattern.compile(
          "[ -~&&[^.^$?*+]]|\\\\[dswt\\p{Punct} ]|\\[(?!\\^)(?:\\\\[dswt\\p{Punct}]|[ -~&&[^\\\\&]])++");

  private static final Pattern GROUP =
      Pattern.compile("\\((?:\\?(?:<?[=!]|[a-zA-Z-]*:|[a-zA-Z-]+(?=\\)))|(?!\\?))");
  private static final Pattern REPEAT = Pattern.compile("(?:[?*+]|\\{[\\d,]+})++");
  private static final Pattern AT_LEAST = Pattern.compile("(?:\\+|\\{(\\d{1,9})(?:,\\d*)?})[?+]?");
  private static final int MAX_REPEATS = 32;

  private final String regex;
  private int position;
  private boolean understood = true;

  private RequiredWords(String regex) {
    this.regex = regex;
  }

  /** {@code regex} must compile. */
  static List<Word> of(String regex) {
    if (OPAQUE.matcher(regex).find()) {
      return List.of();
    }
    RequiredWords reader = new RequiredWords(regex);
    List<Word> words = reader.alternatives();
    if (!reader.understood || words.isEmpty()) {
      return List.of();
    }
    return IGNORES_CASE.matcher(regex).find()
        ? Stream.concat(words.stream(), CASES_OF_ASCII.stream()).toList()
        : words;
  }

  /** Reads up to and including the parenthesis that closes the current group. */
  private List<Word> alternatives() {
    List<Word> words = new ArrayList<>();
    boolean everyBranchHasOne = true;
    do {
      List<Word> branch = branch();
      everyBranchHasOne &= !branch.isEmpty();
      words.addAll(branch);
    } while (regex.startsWith("|", position++));
    return everyBranchHasOne ? words : List.of();
  }

  private List<Word> branch() {
    List<Word> best = List.of();
    Word word = Word.EMPTY;
    while (understood && position < regex.length() && "|)".indexOf(regex.charAt(position)) < 0) {
      String group = take(GROUP);
      List<Word> inner = group.isEmpty() ? List.of() : alternatives();
      Word letter = group.isEmpty() ? letter() : Word.EMPTY;
      String repeat = take(REPEAT);
      int times = leastTimes(repeat);
      Word run = letter.times(times);
      word = run.length() == 0 ? run : word.plus(run);
      // A negative look-around asks for its words to be absent.
      List<Word> found = group.isEmpty() ? List.of(word) : inner;
      if (times > 0 && !group.endsWith("!") && rarity(found) > rarity(best)) {
        best = found;
      }
      word = repeat.isEmpty() ? word : run; // More repeats may stand between the two.
    }
    return best;
  }

  /** Reads one atom. The word is empty unless that is a letter. */
  private Word letter() {
    String atom = take(ATOM);
    understood = !atom.isEmpty();
    return LETTER.matcher(atom).matches() ? Word.matching(atom) : Word.EMPTY;
  }

  private static int leastTimes(String repeat) {
    Matcher atLeast = AT_LEAST.matcher(repeat);
    if (!atLeast.matches()) {
      return repeat.isEmpty() ? 1 : 0;
    }
    return Math.min(MAX_REPEATS, Integer.parseInt(requireNonNullElse(atLeast.group(1), "1")));
  }

  private static double rarity(List<Word> words) {
    return words.stream().mapToDouble(Word::rarity).min().orElse(0);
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
