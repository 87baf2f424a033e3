package dev.midturn.tool.process;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The narrow start of a command that "allow always" can cover, such as {@code git status}. It
 * covers only the options that are listed here, and paths in the workspace. So it never covers a
 * form that deletes, or that names a program to run.
 *
 * @param runsWorkspaceCode whether a script, a hook or a setting of the workspace decides what runs
 */
record CommandPrefix(String text, boolean runsWorkspaceCode) {
  private static final int MAX_CHARS = 60;

  /** A word that the shell passes on as it is: it chains, expands and redirects nothing. */
  private static final Pattern WORD =
      Pattern.compile(
          "\\G *+((?:[\\w@%+=:,./^-]++|(?<=\\w)~|'[^']*+'|\"[^\"$`\\\\]*+\")++)(?= |\\z)");

  /**
   * Each part is a regular expression.
   *
   * @param start matches the prefix
   * @param flags matches an option that stands alone
   * @param valued matches an option whose next word is plain text, such as a message
   * @param operands matches any other word, which must also not lead out of the workspace
   */
  private record Form(String start, String flags, String valued, String operands, boolean code) {}

  private static final String NONE = "(?!)";
  private static final String ANY = "(?s).+";
  private static final String NAME = "\\w[\\w:.,/-]*";

  private static final String HISTORY_FLAGS =
      "--|-[pswb]+|-[Un]?\\d+|-L[\\d,+]+|--(?:stat|shortstat|numstat|name-only|name-status|cached|staged"
          + "|oneline|graph|decorate|all|patch|no-patch|check|word-diff|no-color|reverse|follow|merges|no-merges"
          + "|first-parent|(?:format|pretty|since|until|author|grep|date|unified|max-count|diff-filter)=.*)";
  private static final String TEST_FLAGS =
      "--|-[qvxs]+|-count=\\d+|-race|-short|--(?:quiet|silent|verbose|run|ci|coverage|bail|runInBand|noEmit|check"
          + "|watch(?:All)?=false|tb=\\w+|lf|nocapture|release|workspace|all-targets|all-features|locked|offline|lib)";
  private static final String TEST_VALUED = "-k|-t|-run|--grep|--testNamePattern";
  private static final String TASK_FLAGS =
      "-[qBoUs]|-ntp|-am|-j\\d*|-DskipTests|-D(?:it\\.)?test=[\\w.,#*]+|--(?:quiet|offline|info|stacktrace|no-daemon)";
  private static final String INSTALL_FLAGS =
      "-q|--(?:quiet|silent|json|offline|frozen-lockfile|frozen|locked|immutable|no-audit|no-fund|ignore-scripts)";

  private static final List<Form> FORMS =
      List.of(
          new Form(
              "git status",
              "--|-[sb]+|-u(?:no|all)?|--(?:short|branch|porcelain|ignored)",
              NONE,
              ANY,
              false),
          new Form(
              "git (?:diff|log|show|blame)", HISTORY_FLAGS, "-n|-L|--grep|--author", ANY, false),
          new Form("git add", "--|-[Auv]+|--(?:all|update)", NONE, ANY, false),
          new Form("git fetch", "-q|--(?:quiet|all|tags)", NONE, "\\w[\\w./-]*", false),
          new Form("ls", "--|-[lahtrRdF1S]+", NONE, ANY, false),
          new Form("pwd", NONE, NONE, NONE, false),
          new Form(
              "docker (?:ps|logs)", "-[aqt]+|--(?:all|tail=\\d+)", "--tail", "\\w[\\w.-]*", false),
          new Form(
              "git commit",
              "--|-[aqs]+|--(?:all|quiet|signoff|allow-empty)|(?s)--message=.*",
              "-[aqs]*m|--message",
              ANY,
              true),
          new Form("git pull", "-q|--(?:quiet|ff-only)", NONE, "\\w[\\w./-]*", true),
          new Form(
              "(?:npm|pnpm|yarn) (?:test|build|lint|typecheck|run \\w[\\w:.-]*)|cargo (?:build|check|clippy|fmt|test)"
                  + "|go (?:build|fmt|list|test|vet)|(?:dotnet|swift) (?:build|test)|mix (?:compile|test)|ruff (?:check|format)"
                  + "|pytest|tsc|eslint|jest|vitest|mypy|rspec|phpunit|ctest",
              TEST_FLAGS,
              TEST_VALUED,
              ANY,
              true),
          new Form(
              "(?:npm|pnpm|yarn) (?:audit|ci|install|list|ls|outdated)|(?:bundle|composer|poetry) install"
                  + "|(?:uv|poetry) lock|uv sync|pip3? list|cargo fetch|go mod (?:download|tidy|verify)",
              INSTALL_FLAGS,
              NONE,
              NONE,
              true));

  /** Each of their words is one more task, so all of those are part of the prefix. */
  private static final Pattern TASK_RUNNER =
      Pattern.compile("make|just|mvn|\\./mvnw|gradle|\\./gradlew|rake");

  /**
   * Equal for all commands that the prefix covers. Empty if only the exact command will do.
   *
   * @param harmless whether a word, taken as a path, stays in the workspace and is no secret
   */
  static Optional<CommandPrefix> of(String command, Predicate<String> harmless) {
    List<String> words = words(command.strip());
    if (!words.isEmpty() && TASK_RUNNER.matcher(words.get(0)).matches()) {
      return ofTasks(words).filter(prefix -> prefix.text().length() <= MAX_CHARS);
    }
    for (int length = Math.min(3, words.size()); length > 0; length--) {
      String start = String.join(" ", words.subList(0, length));
      for (Form form : FORMS) {
        if (start.length() <= MAX_CHARS
            && start.matches(form.start())
            && start.split(" ", -1).length == length) {
          return covers(form, words.subList(length, words.size()), harmless)
              ? Optional.of(new CommandPrefix(start, form.code()))
              : Optional.empty();
        }
      }
    }
    return Optional.empty();
  }

  private static boolean covers(Form form, List<String> rest, Predicate<String> harmless) {
    boolean optionsEnded = false;
    for (int i = 0; i < rest.size(); i++) {
      String word = rest.get(i);
      if (word.matches(form.valued()) && (form.code() || !optionsEnded)) {
        i++;
      } else if (word.startsWith("-") && !word.matches(form.flags())) {
        return false;
      } else if (!word.startsWith("-") && !(word.matches(form.operands()) && harmless.test(word))) {
        return false;
      }
      optionsEnded |= word.equals("--");
    }
    return true;
  }

  private static Optional<CommandPrefix> ofTasks(List<String> words) {
    int end = words.size();
    while (words.get(end - 1).startsWith("-")) {
      end--;
    }
    return end > 1
            && words.stream().skip(1).allMatch(word -> word.matches(":?" + NAME + "|" + TASK_FLAGS))
        ? Optional.of(new CommandPrefix(String.join(" ", words.subList(0, end)), true))
        : Optional.empty();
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
