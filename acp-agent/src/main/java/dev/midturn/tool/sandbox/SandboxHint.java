package dev.midturn.tool.sandbox;

import dev.midturn.io.Folders;
import dev.midturn.tool.file.Places;
import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says when the sandbox is the likely cause of what a command reports. */
record SandboxHint(String command, FileRules rules, Path folder, Path home) {
  private static final int READ_CHARS = 8000;

  /** A pipeline can fail with status 0, and then its error is usually the last thing printed. */
  private static final int READ_CHARS_AFTER_SUCCESS = 300;

  private static final Pattern NO_NETWORK =
      Pattern.compile(
          "(?i)could(?: not|n't) resolve|name resolution|name or service not known|network is unreachable|EAI_AGAIN|ENOTFOUND|ENETUNREACH"
              + "|UnknownHost|unknown host|dial (?:tcp|udp)|dns error|unable to resolve host|nodename nor servname");
  private static final Pattern NO_LOGIN =
      Pattern.compile(
          "(?i)could not read Username|authentication (?:failed|required)|\\bE?401\\b|ENEEDAUTH|unauthorized");
  private static final Pattern NO_SERVER =
      Pattern.compile(
          "(?i)connection refused|ECONNREFUSED|(?:failed to|could not|couldn't|cannot) connect|\\.sock\\b");
  private static final Pattern NO_WRITING =
      Pattern.compile(
          "(?i)read-only file system|EROFS|resource busy|EBUSY|operation not permitted|no new privileges|config, which is read-only");
  private static final Pattern NO_READING =
      Pattern.compile(
          "(?i)permission denied|EACCES|no such file|ENOENT|not found|does not exist|not permitted|unsupported file type");

  /** An install goes on after this, and ends with status 0. */
  private static final Pattern HOOK_NOT_WRITTEN =
      Pattern.compile("(?i)(?:read-only file system|not permitted).{0,500}\\.git/hooks/");

  private static final Pattern BETWEEN_PATHS = Pattern.compile("[\\s'\"`‘’:;,=()<>|&\\x00]+");

  /** Empty if nothing points to the sandbox. */
  String of(boolean failed, String output) {
    String end =
        output.substring(
            Math.max(0, output.length() - (failed ? READ_CHARS : READ_CHARS_AFTER_SUCCESS)));
    if (rules.at(folder) == FileRules.Access.READ && NO_WRITING.matcher(end).find()) {
      return "The workspace is read-only for you. Write to $TMPDIR, or say what has to be changed.";
    }
    String cause =
        HOOK_NOT_WRITTEN.matcher(output).find()
            ? "git's hooks are read-only, so none was installed"
            : cause(failed, end);
    return cause == null
        ? ""
        : "The sandbox is the likely cause: "
            + cause
            + ". If the task needs this, run it again with outside_sandbox, which asks the user.";
  }

  private @Nullable String cause(boolean failed, String output) {
    Optional<Path> hidden =
        NO_READING.matcher(output).find() ? hiddenPathIn(output + " " + command) : Optional.empty();
    if (NO_NETWORK.matcher(output).find()) {
      return "only HTTP and HTTPS through the proxy in $HTTPS_PROXY leave it, so ssh does not";
    } else if (NO_WRITING.matcher(output).find()) {
      return "only the workspace can be changed, and not its secrets or git's config and hooks";
    } else if (hidden.isPresent()) {
      return "it hides " + hidden.get();
    } else if (failed && NO_LOGIN.matcher(output).find()) {
      return "it holds none of the user's credentials";
    }
    return NO_SERVER.matcher(output).find()
        ? "on localhost it reaches only servers that were started in it"
        : null;
  }

  private Optional<Path> hiddenPathIn(String text) {
    return BETWEEN_PATHS
        .splitAsStream(text)
        .distinct()
        .map(word -> Folders.expandHome(word, home))
        .map(word -> word.startsWith("/") ? new File(word) : new File(folder.toFile(), word))
        .filter(File::exists)
        .map(file -> Places.realOrSame(file.toPath()))
        .filter(path -> path.getNameCount() > 1 && isHidden(path))
        .findFirst();
  }

  /** Commands have their own version of some paths, such as those in /proc and their caches. */
  private boolean isHidden(Path path) {
    FileRules.Rule rule = rules.ruleFor(path);
    return !rules.isVisible(path)
        && !path.startsWith("/proc")
        && !path.startsWith("/dev")
        && !(rule != null && rule.isOwnFolder() && rule.locate(path).toFile().exists());
  }
}
