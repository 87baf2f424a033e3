package dev.midturn.tool.sandbox;

import dev.midturn.tool.file.Places;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The environment of a sandboxed command: the user's, less their secrets, and with the proxy. */
final class Variables {
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)(?!GIT_CONFIG_KEY_\\d)(?:.*_)?(?:\\w*(?:token|secret|password|passwd|apikey)|pass|pat|key|credentials?|auth)(?:_.*)?");
  private static final Pattern PASSWORD_IN_URL = Pattern.compile("://[^/@\\s:]*:[^/@\\s]+@");

  /** The user's proxies and sockets, which a command cannot reach. */
  private static final Pattern UNREACHABLE =
      Pattern.compile(
          "(?i)(?:npm_config_|yarn_|pip_|cargo_)?(?:(?:https?|all|ftp|no)_)?proxy|SSH_AUTH_SOCK|XDG_RUNTIME_DIR");

  /** Without these, tools keep their caches in the home folder, where commands can write. */
  private static final Pattern CACHE_FOLDER =
      Pattern.compile(
          "(?i)XDG_(?:CACHE|DATA|STATE)_HOME|GOPATH|GO(?:MOD)?CACHE|npm_config_(?:cache|store_dir)|COREPACK_HOME"
              + "|YARN_CACHE_FOLDER|(?:PIP|UV|POETRY|ZIG_GLOBAL)_CACHE_DIR|S?CCACHE_DIR|CARGO_TARGET_DIR|TE?MP");

  private Variables() {}

  /** The names of the user's variables that are withheld as secrets. */
  static List<String> withheld(Map<String, String> users) {
    return users.entrySet().stream()
        .filter(it -> isSecret(it.getKey(), it.getValue()))
        .map(Map.Entry::getKey)
        .filter(name -> !UNREACHABLE.matcher(name).matches())
        .sorted()
        .toList();
  }

  static Map<String, String> of(
      Map<String, String> users, Layout layout, FileRules rules, int proxyPort) {
    Map<String, String> variables = new HashMap<>(users);
    variables
        .entrySet()
        .removeIf(
            it ->
                isSecret(it.getKey(), it.getValue())
                    || UNREACHABLE.matcher(it.getKey()).matches()
                    || isMisplaced(it.getKey(), it.getValue(), rules));
    variables.put("TMPDIR", layout.temp().toString());
    if (!layout.home().equals(layout.userHome())) {
      variables.put("HOME", layout.home().toString());
    }
    String proxy = "http://127.0.0.1:" + proxyPort;
    Map.of("HTTP_PROXY", proxy, "HTTPS_PROXY", proxy, "NO_PROXY", "localhost,127.0.0.1,::1,0.0.0.0")
        .forEach(
            (name, value) -> {
              variables.put(name, value);
              variables.put(name.toLowerCase(Locale.ROOT), value);
            });
    // Node's own fetch and Yarn 2 and later do not go by those alone.
    variables.putAll(
        Map.of("NODE_USE_ENV_PROXY", "1", "YARN_HTTP_PROXY", proxy, "YARN_HTTPS_PROXY", proxy));
    variables.merge(
        "JAVA_TOOL_OPTIONS", javaOptions(layout, proxyPort), (own, ours) -> own + " " + ours);
    return variables;
  }

  /** A JVM ignores the proxy variables, and takes its home folder from the user database. */
  private static String javaOptions(Layout layout, int proxyPort) {
    List<String> options = new ArrayList<>(layout.enforcer().javaOptions(layout.temp()));
    for (String protocol : List.of("http", "https")) {
      options.add("-D" + protocol + ".proxyHost=127.0.0.1");
      options.add("-D" + protocol + ".proxyPort=" + proxyPort);
    }
    if (!layout.home().equals(Places.realOrSame(Path.of(System.getProperty("user.home"))))) {
      options.add("-Duser.home=" + layout.home());
    }
    options.replaceAll(option -> option.contains(" ") ? '"' + option + '"' : option);
    return String.join(" ", options);
  }

  private static boolean isSecret(String name, String value) {
    return SECRET_NAME.matcher(name).matches() || PASSWORD_IN_URL.matcher(value).find();
  }

  /** Whether a variable sends a tool to a folder that a command cannot write. */
  private static boolean isMisplaced(String name, String value, FileRules rules) {
    return (ToolSettings.MOVED_BY.containsKey(name) || CACHE_FOLDER.matcher(name).matches())
        && value.startsWith("/")
        && rules.at(Places.realOrSame(Path.of(value))) != FileRules.Access.WRITE;
  }
}
