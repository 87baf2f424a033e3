package dev.midturn.tool.process;

import dev.midturn.config.Provider;
import dev.midturn.protocol.content.McpServer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The variables of a child process: the user's own, as they were, less the keys. */
public final class ChildEnvironment {
  /**
   * A shell such as dash drops a variable whose name it could not have set itself. So wherever one
   * is passed through, here and in bin/midturn, such a variable travels as NAME=VALUE under this
   * prefix and a number.
   */
  static final String CARRIER = "MIDTURN_CARRIED_";

  /** What bin/midturn replaced with a UTF-8 locale; empty if there was none. */
  private static final String USER_LOCALE = "MIDTURN_USER_LC_ALL";

  /** A shorter key is a placeholder for a local server, such as "none", and occurs by chance. */
  private static final int MIN_KEY_CHARS = 8;

  /** Each of these overrides its program's config file, which may name an editor too. */
  private static final Map<String, String> UNATTENDED =
      Map.of(
          "GIT_EDITOR", absentEditor("GIT_EDITOR"),
          "GIT_SEQUENCE_EDITOR", absentEditor("GIT_SEQUENCE_EDITOR"),
          "EDITOR", "true",
          "VISUAL", "true",
          "GH_EDITOR", "true",
          "HGEDITOR", "true",
          "JJ_EDITOR", "true",
          "SVN_EDITOR", "true",
          "PAGER", "cat",
          "GIT_PAGER", "cat");

  /** These are removed, so that programs use EDITOR and PAGER, and gpg finds no terminal. */
  private static final Set<String> ATTENDED =
      Set.of(
          "AWS_PAGER",
          "BUNDLER_EDITOR",
          "CVSEDITOR",
          "GPG_TTY",
          "KUBE_EDITOR",
          "MANPAGER",
          "P4EDITOR",
          "PSQL_EDITOR",
          "SOPS_EDITOR",
          "SUDO_EDITOR",
          "SYSTEMD_EDITOR");

  private final Map<String, String> variables;

  /** {@code keys} are the model keys that the settings know of. */
  public ChildEnvironment(Map<String, String> agentEnv, Set<String> keys) {
    variables = asTheUserHadThem(agentEnv);
    Set<String> withheld = new HashSet<>(keys);
    for (Provider provider : Provider.values()) {
      String key = variables.remove(provider.keyVariable());
      if (key != null) {
        withheld.add(key.strip());
      }
    }
    for (String key : withheld) {
      if (key.length() >= MIN_KEY_CHARS) {
        variables.values().removeIf(value -> value.contains(key));
      }
    }
    variables.keySet().removeIf(name -> name.startsWith("MIDTURN_") && name.endsWith("_TOKEN"));
  }

  /** A command's variables. Nobody is at its terminal, so editors and pagers return at once. */
  public Map<String, String> ofCommand() {
    Map<String, String> unattended = new HashMap<>(variables);
    unattended.keySet().removeAll(ATTENDED);
    unattended.putAll(UNATTENDED);
    return unattended;
  }

  /** An MCP server's variables: those of a command, plus its {@code own}, keys included. */
  Map<String, String> ofServer(List<McpServer.Variable> own) {
    Map<String, String> all = ofCommand();
    own.forEach(variable -> all.put(variable.name(), variable.value()));
    return all;
  }

  String searchPath() {
    return variables.getOrDefault("PATH", "/usr/bin:/bin");
  }

  private static Map<String, String> asTheUserHadThem(Map<String, String> agentEnv) {
    Map<String, String> restored = new HashMap<>();
    agentEnv.forEach(
        (name, value) -> {
          int equals = value.indexOf('=');
          if (!name.startsWith(CARRIER)) {
            restored.put(name, value);
          } else if (equals > 0) {
            restored.put(value.substring(0, equals), value.substring(equals + 1));
          }
        });
    String locale = restored.remove(USER_LOCALE);
    if (locale != null) {
      restored.compute("LC_ALL", (name, ours) -> locale.isEmpty() ? null : locale);
    }
    return restored;
  }

  /** An editor for git that only prints a hint. Git appends the name of the file to it. */
  private static String absentEditor(String variable) {
    return "echo >&2 'No editor can open here (set " + variable + " to a script). Left as it is:'";
  }
}
