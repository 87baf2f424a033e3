package dev.midturn.tool.sandbox;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives one command the user's git config without its credentials, and the files that it includes
 * and names.
 *
 * @param ignored lines to add to git's global ignore file
 */
record GitSettings(Layout layout, ToolSettings settings, Toolchains toolchains, String ignored) {
  /** As deep as git itself follows includes. */
  private static final int MAX_DEPTH = 10;

  private static final String IGNORE_FILE = ".config/git/ignore";

  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "(?im)"
              + ToolSettings.LOGIN_IN_URL
              + "|(?:^|(?<=]))[ \\t]*(?:[\\w-]*(?:extraheader|password|pass|token|secret|apikey)[ \\t]*="
              + "|helper[ \\t]*=.*password=)(?:.*\\\\\\R)*.*");

  /** No helper finds its store in the sandbox, and no proxy but the sandbox's can be reached. */
  private static final Pattern USELESS = Pattern.compile("(?im)^[ \\t]*(?:helper|proxy)[ \\t]*=.*");

  private static final Pattern SECTION = Pattern.compile("^\\W*?\\[\\s*([\\w-]+)[^]]*]");
  private static final Pattern PATH_SETTING =
      Pattern.compile(
          "(?i)(?:^|])\\s*(?<key>path|excludesFile|attributesFile|hooksPath|template|templateDir"
              + "|allowedSignersFile|sslCAInfo|sslCAPath|ignoreRevsFile|orderFile)\\s*=\\s*"
              + "(?<value>\"[^\"\\x00]+\"|[^\"#;\\x00]*[^\"#;\\s\\x00])");

  void copy() throws IOException {
    for (String name : List.of(".gitconfig", ".config/git/config")) {
      clean(settings.source(name), MAX_DEPTH).ifPresent(text -> settings.put(name, text));
    }
    String ignore = withIgnored(settings.source(IGNORE_FILE));
    if (!ignore.isBlank()) {
      settings.put(IGNORE_FILE, ignore);
    }
  }

  /** Shows a repository's config without its credentials. What it names is not followed. */
  static void redact(Path config, FileRules rules, Layout layout) throws IOException {
    if (Files.isRegularFile(config) && rules.isVisible(config)) {
      Matcher credentials = CREDENTIAL.matcher(ToolSettings.text(config).orElse(""));
      if (credentials.find()) {
        rules.replace(config, layout.fileOf(credentials.replaceAll("")));
      }
    }
  }

  private Optional<String> clean(Path file, int depth) throws IOException {
    Optional<String> text = depth == 0 ? Optional.empty() : settings.read(file);
    if (text.isEmpty()) {
      return text;
    }
    StringBuilder cleaned = new StringBuilder();
    String section = "";
    String kept = USELESS.matcher(CREDENTIAL.matcher(text.get()).replaceAll("")).replaceAll("");
    for (String line : kept.lines().toList()) {
      Matcher heading = SECTION.matcher(line);
      section = heading.find() ? heading.group(1).toLowerCase(Locale.ROOT) : section;
      Matcher setting = PATH_SETTING.matcher(line);
      Optional<Path> shown =
          setting.find() && !line.matches("\\s*[#;].*")
              ? show(
                  section,
                  setting.group("key"),
                  setting.group("value").replace("\"", ""),
                  file,
                  depth)
              : Optional.empty();
      // A condition on the home folder must hold where commands have another one, as on macOS.
      cleaned
          .append(
              shown
                  .map(path -> line.substring(0, setting.start("value")) + '"' + path + '"')
                  .orElse(line)
                  .replaceFirst(
                      "(?<=\"gitdir(/i)?:)~", Matcher.quoteReplacement("" + layout.userHome())))
          .append('\n');
    }
    return Optional.of(cleaned.toString());
  }

  /** Shows the file that a setting of {@code config} names, and returns its new name if any. */
  private Optional<Path> show(String section, String key, String value, Path config, int depth)
      throws IOException {
    boolean absolute = value.startsWith("/") || value.startsWith("~/");
    if (section.startsWith("include")) {
      Path included =
          absolute ? settings.expand(value) : requireNonNull(config.getParent()).resolve(value);
      return Optional.of(layout.nameOf(layout.fileOf(clean(included, depth - 1).orElse(""))));
    } else if (!absolute || key.equalsIgnoreCase("path")) {
      return Optional.empty();
    } else if (key.equalsIgnoreCase("excludesFile")) {
      return Optional.of(layout.nameOf(layout.fileOf(withIgnored(settings.expand(value)))));
    }
    toolchains.revealNamed(settings.expand(value));
    return Optional.empty();
  }

  private String withIgnored(Path ignoreFile) {
    return settings.read(ignoreFile).orElse("") + "\n" + ignored;
  }
}
