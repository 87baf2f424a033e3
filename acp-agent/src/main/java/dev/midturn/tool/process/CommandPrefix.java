package dev.midturn.tool.process;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The narrow start of a command that "allow always" can cover, such as {@code git status}. Only
 * programs and verbs that are listed here have one, so a shell or an interpreter never does.
 */
final class CommandPrefix {
  private static final int MAX_CHARS = 60;

  /** A word that the shell passes on as it is: it chains, expands and redirects nothing. */
  private static final Pattern WORD =
      Pattern.compile(
          "\\G *+((?:[\\w@%+=:,./^-]++|(?<=\\w)~|'[^']*+'|\"[^\"$`\\\\]*+\")++)(?= |\\z)");

  private static final Pattern NAME = Pattern.compile("\\w[\\w:.-]*");

  /** Options that name a program to run or a file to write, or that destroy. */
  private static final Pattern WIDENING_OPTION =
      Pattern.compile(
          "-f|\\+.*|--?(?:exec|toolexec|vettool|upl|rece|output|ext-|config|eval|script-shell|node-options"
              + "|init-script|forc|mirror|delete|no-index|prefix|global).*|-g");

  /** Their arguments are files or options. */
  private static final Set<String> WITHOUT_VERB =
      Set.of(
          "ls", "pwd", "pytest", "tsc", "eslint", "jest", "vitest", "mypy", "rspec", "phpunit",
          "ctest");

  /** Each of their words is one more task, so all are part of the prefix. */
  private static final Set<String> TASK_RUNNERS =
      Set.of("make", "just", "mvn", "./mvnw", "gradle", "./gradlew", "rake");

  private static final Set<String> WITH_VERB =
      Set.of(
          "git",
          "npm",
          "pnpm",
          "yarn",
          "cargo",
          "go",
          "pip",
          "pip3",
          "uv",
          "poetry",
          "bundle",
          "composer",
          "dotnet",
          "swift",
          "mix",
          "ruff",
          "docker");

  private static final Set<String> VERBS =
      Set.of(
          "add",
          "audit",
          "blame",
          "build",
          "check",
          "ci",
          "clippy",
          "commit",
          "compile",
          "diff",
          "fetch",
          "fmt",
          "format",
          "get",
          "install",
          "lint",
          "list",
          "lock",
          "log",
          "logs",
          "ls",
          "outdated",
          "ps",
          "pull",
          "push",
          "show",
          "status",
          "sync",
          "test",
          "typecheck",
          "update",
          "vet",
          "view");

  /** These take a second name, which says what they do. */
  private static final Set<String> GROUPS = Set.of("npm run", "pnpm run", "yarn run", "go mod");

  private CommandPrefix() {}

  /** Equal for all commands that the prefix covers. Empty if only the exact command will do. */
  static Optional<String> of(String command) {
    List<String> words = words(command.strip());
    if (words.isEmpty()
        || words.stream().anyMatch(word -> WIDENING_OPTION.matcher(word).matches())) {
      return Optional.empty();
    }
    String prefix = String.join(" ", words.subList(0, length(words)));
    return prefix.isEmpty() || prefix.length() > MAX_CHARS ? Optional.empty() : Optional.of(prefix);
  }

  /** How many words make the prefix. */
  private static int length(List<String> words) {
    String program = words.get(0);
    if (WITHOUT_VERB.contains(program)) {
      return 1;
    } else if (TASK_RUNNERS.contains(program)) {
      int end = words.size();
      while (words.get(end - 1).startsWith("-")) {
        end--;
      }
      return end > 1 && words.subList(1, end).stream().allMatch(word -> word.matches("[\\w:.,/-]+"))
          ? end
          : 0;
    } else if (words.size() > 2 && GROUPS.contains(program + " " + words.get(1))) {
      return NAME.matcher(words.get(2)).matches() ? 3 : 0;
    }
    return words.size() > 1 && WITH_VERB.contains(program) && VERBS.contains(words.get(1)) ? 2 : 0;
  }

  /** The words without their quotes; none unless the command is nothing but plain words. */
  private static List<String> words(String command) {
    List<String> words = new ArrayList<>();
    int end = 0;
    for (Matcher word = WORD.matcher(command); word.find(); end = word.end()) {
      words.add(word.group(1).replaceAll("'([^']*)'|\"([^\"]*)\"", "$1$2"));
    }
    return end == command.length() ? words : List.of();
  }
}
