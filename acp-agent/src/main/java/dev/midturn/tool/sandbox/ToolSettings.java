package dev.midturn.tool.sandbox;

import dev.midturn.io.Folders;
import dev.midturn.tool.file.Places;
import dev.midturn.tool.file.TextEncoding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives one command copies of the settings that build tools read from the home folder. They lack
 * credentials, and the proxies and cache folders that a command could not reach.
 */
final class ToolSettings {
  private static final int MAX_BYTES = 1 << 20;

  /** Files of lines, each of which gives a name a value. */
  private static final List<String> FILES =
      List.of(
          """
          .npmrc .yarnrc .yarnrc.yml .bunfig.toml .nvmrc .node-version .config/pnpm/rc
          .config/pnpm/config.yaml .m2/toolchains.xml .gradle/gradle.properties .gradle/init.gradle
          .gradle/init.gradle.kts .sbt/repositories .cargo/config .cargo/config.toml .config/go/env
          .config/pip/pip.conf .pip/pip.conf .config/uv/uv.toml .config/ruff/ruff.toml .condarc
          .python-version .ruby-version .gemrc .tool-versions .config/mise/config.toml
          .editorconfig .bazelrc .config/git/attributes
          """
              .strip()
              .split("\\s+", -1));

  /** The variables that move a part of the home folder elsewhere. Commands find it in its place. */
  static final Map<String, String> MOVED_BY =
      Map.of(
          "XDG_CONFIG_HOME", ".config",
          "GRADLE_USER_HOME", ".gradle",
          "CARGO_HOME", ".cargo",
          "GIT_CONFIG_GLOBAL", ".gitconfig",
          "NPM_CONFIG_USERCONFIG", ".npmrc",
          "PIP_CONFIG_FILE", ".config/pip/pip.conf");

  static final String LOGIN_IN_URL = "(?<=https?://)[^/@\\s<]+@";
  private static final String SECRET_WORD =
      "(?:pass|pwd|token|secret|key|auth(?!or(?!iz))|credential|cookie|header)";
  private static final Pattern WITHHELD_LINE =
      Pattern.compile(
          "(?im)^(?![ \\t]*\\[|.*\\{[ \\t]*$)(?:[^=\\n<]*?"
              + SECRET_WORD
              + "[\\w.-]*+[\"']?|[\\w.\\s-]*?(?<!go|gono)proxy(?:host|port|user)?|cache(?:-dir|folder)?)"
              + "(?:[ \\t]*[=:(]|[ \\t]+[\"'])(?:.*\\\\\\R)*.*|"
              + LOGIN_IN_URL);
  private static final Pattern WITHHELD_XML =
      Pattern.compile(
          "(?is)<!--.*?-->|<(servers|proxies|localRepository|[\\w.-]*"
              + SECRET_WORD
              + "[\\w.-]*)(?:\\s*/>|(?:\\s[^>]*)?>.*?</\\1\\s*>)|"
              + LOGIN_IN_URL);

  /** The settings whose value is a certificate, a JDK or another program. */
  private static final Pattern NAMED_PATHS =
      Pattern.compile(
          "(?i)(?:cafile|cafilepath|cainfo|cert|ssl_verify|truststore|javaagent|jdkhome|java\\.home"
              + "|installations\\.paths|prefix|find-links|linker|rustc-wrapper)[ \\t]*[=:>][ \\t]*[\"']?"
              + "((?:~|\\$\\{(?:user\\.home|HOME)})?/(?:(?! -)[^\"'<=\\r\\n])+)");

  private static final Pattern LOCAL_REPOSITORY =
      Pattern.compile("(?s)<!--.*?-->|<localRepository>\\s*([^<]+?)\\s*<");

  private final Layout layout;
  private final Map<String, String> variables;
  private final FileRules rules;
  private final Toolchains toolchains;

  /** The text of each copy, by its name in the home folder. */
  private final Map<String, String> copies = new HashMap<>();

  ToolSettings(Layout layout, Toolchains toolchains) {
    this.layout = layout;
    this.toolchains = toolchains;
    this.variables = toolchains.variables();
    this.rules = toolchains.rules();
  }

  /** Reads the user's settings, shows what they name, and points Maven at the proxy. */
  void copy(int proxyPort) throws IOException {
    FILES.forEach(this::copy);
    Folders.names(source(".gradle/init.d")).forEach(script -> copy(".gradle/init.d/" + script));
    for (String name : List.of("JAVA_TOOL_OPTIONS", "JAVA_OPTS", "MAVEN_OPTS", "GRADLE_OPTS")) {
      revealPathsIn(variables.getOrDefault(name, ""));
    }
    copyMavenSettings(proxyPort);
    // Between mounts pnpm cannot link files, and it would answer with a store in the workspace.
    copies.merge(".config/pnpm/rc", "store-dir=" + pnpmStore() + "\n", (own, ours) -> ours + own);
  }

  /** The variables that let Maven and Gradle read what the user has downloaded already. */
  Map<String, String> showCaches() {
    Map<String, String> added = new HashMap<>();
    added.put("pnpm_config_store_dir", pnpmStore().toString());
    Path repository =
        LOCAL_REPOSITORY
            .matcher(read(source(".m2/settings.xml")).orElse(""))
            .results()
            .filter(found -> found.group(1) != null)
            .map(found -> expand(found.group(1)))
            .findFirst()
            .orElse(source(".m2/repository"));
    userCache(repository, "maven")
        .ifPresent(
            tail ->
                added.put(
                    "MAVEN_OPTS",
                    (variables.getOrDefault("MAVEN_OPTS", "") + " -Dmaven.repo.local.tail=" + tail)
                        .strip()));
    userCache(source(".gradle/caches/modules-2"), "gradle/modules-2")
        .ifPresent(it -> added.put("GRADLE_RO_DEP_CACHE", String.valueOf(it.getParent())));
    return added;
  }

  void put(String name, String text) {
    copies.put(name, text);
  }

  /** Puts the copies in place. This comes after all that reveals a file. */
  void show() throws IOException {
    for (Map.Entry<String, String> copy : copies.entrySet()) {
      rules.replace(layout.userHome().resolve(copy.getKey()), layout.fileOf(copy.getValue()));
    }
  }

  /** Where the user has what is usually at {@code name} in the home folder. */
  Path source(String name) {
    Path usual = Path.of(name);
    return MOVED_BY.entrySet().stream()
        .filter(it -> usual.startsWith(it.getValue()))
        .filter(it -> variables.getOrDefault(it.getKey(), "").startsWith("/"))
        .map(
            it ->
                Path.of(
                    variables.getOrDefault(it.getKey(), ""),
                    name.substring(it.getValue().length())))
        .findFirst()
        .orElse(layout.userHome().resolve(name));
  }

  /** A command must not change a file that decides what the next one sees. */
  Optional<String> read(Path file) {
    if (!file.toFile().isFile()) {
      return Optional.empty();
    }
    rules.protect(file);
    return text(file);
  }

  static Optional<String> text(Path file) {
    return TextEncoding.start(file, MAX_BYTES);
  }

  /** Takes a path as settings write it. */
  Path expand(String path) {
    return layout
        .userHome()
        .resolve(path.strip().replaceFirst("^(?:~|\\$\\{(?:user\\.home|HOME)})/", ""));
  }

  private void copy(String name) {
    read(source(name))
        .map(text -> WITHHELD_LINE.matcher(text).replaceAll(""))
        .ifPresent(
            text -> {
              revealPathsIn(text);
              copies.put(name, text);
            });
  }

  private void revealPathsIn(String text) {
    for (Matcher named = NAMED_PATHS.matcher(text); named.find(); ) {
      for (String path : named.group(1).replace("\0", "").split(",", -1)) {
        toolchains.revealNamed(expand(path));
      }
    }
  }

  private void copyMavenSettings(int proxyPort) throws IOException {
    Path file = source(".m2/settings.xml");
    Path folder = Places.realOrSame(source(".m2"));
    if (rules.at(folder) == FileRules.Access.WRITE && Files.notExists(file)) {
      Files.writeString(file, "<settings/>\n"); // Only a file that exists can be stood in for.
    }
    StringBuilder proxies = new StringBuilder("<proxies>");
    for (String protocol : List.of("http", "https")) {
      proxies.append(
          "<proxy><id>sandbox-%1$s</id><protocol>%1$s</protocol><host>127.0.0.1</host><port>%2$s</port><nonProxyHosts>localhost|127.*</nonProxyHosts></proxy>"
              .formatted(protocol, proxyPort));
    }
    String own = WITHHELD_XML.matcher(read(file).orElse("")).replaceAll("");
    int end = own.lastIndexOf("</settings");
    copies.put(
        ".m2/settings.xml",
        (end < 0 ? "<settings>" : own.substring(0, end)) + proxies + "</proxies></settings>\n");
  }

  /** Under the name that it has outside, because {@code node_modules} remembers that name. */
  private Path pnpmStore() {
    Path own = Path.of(variables.getOrDefault("PNPM_HOME", ""));
    Path name =
        own.startsWith(layout.userHome())
            ? layout.userHome().relativize(own)
            : Path.of(".local/share/pnpm");
    return layout.home().resolve(name).resolve("store");
  }

  private Optional<Path> userCache(Path folder, String name) {
    Path real = Places.realOrSame(folder);
    return Files.isDirectory(real)
            && !layout.userHome().startsWith(real)
            && rules.at(folder.normalize()) != FileRules.Access.WRITE
            && rules.at(real) != FileRules.Access.WRITE
        ? Optional.of(layout.showReadOnly(real, name, rules))
        : Optional.empty();
  }
}
