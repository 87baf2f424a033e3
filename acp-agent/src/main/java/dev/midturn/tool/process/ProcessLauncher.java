package dev.midturn.tool.process;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.config.Provider;
import dev.midturn.protocol.content.McpServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Starts programs in the workspace, each in a process group that cannot outlive the agent.
 *
 * <p>A watcher in the group holds the agent's end of a pipe, and ends the group when it closes. The
 * kernel closes it however the agent dies, and the agent closes it to stop the program.
 */
public final class ProcessLauncher {
  private static final String USER_LOCALE = "MIDTURN_USER_LC_ALL";

  /** TERM first lets git and the like remove their locks; pkill reaches groups made inside. */
  private static final String END_GROUP =
      "kill -TERM -$$; command -p pkill -TERM -s $$; command -p sleep 0.02; kill -KILL -$$";

  /** Runs as the group's leader, and becomes the program. */
  private static final String WITHOUT_INPUT =
      """
      exec 3<&0 </dev/null
      (trap '' HUP INT TERM; (read -r _ <&3; %s) &) >/dev/null 2>&1
      exec "$@" 3<&-
      """
          .formatted(END_GROUP);

  /** The watcher also passes the input on, and gives the program a moment to leave at its end. */
  private static final String WITH_INPUT =
      """
      (trap '' HUP INT TERM; command -p cat; exec >&-; command -p sleep 0.3; %1$s) 2>/dev/null |
      ((exec "$@"); echo "exit status $?" >&2; trap '' TERM; %1$s)
      """
          .formatted(END_GROUP);

  /** For macOS, which has no setsid program: job control also makes a new group. */
  private static final String NEW_JOB = "set -m; \"$@\" & set +m; wait $! 2>/dev/null";

  private final Path folder;
  private final Map<String, String> env;

  public ProcessLauncher(Path folder, Map<String, String> agentEnv, Set<String> secrets) {
    this.folder = folder;
    this.env = new HashMap<>(agentEnv);
    for (Provider provider : Provider.values()) {
      env.remove(provider.keyVariable());
    }
    // The same key is often exported under a second name. A short one is only a placeholder.
    env.values().removeIf(value -> value.length() >= 8 && secrets.contains(value.strip()));
    env.keySet().removeIf(name -> name.startsWith("MIDTURN_") && name.endsWith("_TOKEN"));
    String locale = env.remove(USER_LOCALE);
    if (locale != null) {
      env.compute("LC_ALL", (name, ours) -> locale.isEmpty() ? null : locale);
    }
  }

  /** Starts {@code command} with no input, and its errors merged into its output. */
  Process shell(String command) throws IOException {
    String shell = requireNonNullElse(find("bash"), "/bin/sh");
    return grouped(WITHOUT_INPUT, List.of(shell, "-c", command)).redirectErrorStream(true).start();
  }

  /** Starts an MCP server, with its own variables added to those of a command. */
  public Process server(McpServer.Stdio server) throws IOException {
    List<String> program = new ArrayList<>(List.of(server.command()));
    program.addAll(server.args());
    ProcessBuilder builder = grouped(WITH_INPUT, program);
    server.env().forEach(variable -> builder.environment().put(variable.name(), variable.value()));
    return builder.start();
  }

  /** Ends the group of a process that was started here. It does not block. */
  public static void end(Process process) {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      // The pipe is gone already, and the group with it.
    }
  }

  private ProcessBuilder grouped(String wrapper, List<String> program) {
    String setsid = find("setsid");
    List<String> line =
        new ArrayList<>(
            setsid == null ? List.of("/bin/bash", "-c", NEW_JOB, "midturn") : List.of(setsid));
    line.addAll(List.of("/bin/sh", "-c", wrapper, "midturn"));
    line.addAll(program);
    ProcessBuilder builder = new ProcessBuilder(line).directory(folder.toFile());
    // Inherited values are left in place, because they need not be text.
    Map<String, String> inherited = builder.environment();
    inherited.keySet().removeIf(name -> !env.containsKey(name));
    env.forEach(
        (name, value) -> {
          if (!value.equals(inherited.get(name))) {
            inherited.put(name, value);
          }
        });
    return builder;
  }

  private @Nullable String find(String program) {
    for (String entry : env.getOrDefault("PATH", "/usr/bin:/bin").split(":", -1)) {
      // A relative entry would let the workspace supply the program.
      File file = new File(entry, program);
      if (entry.startsWith("/") && file.isFile() && file.canExecute()) {
        return file.getPath();
      }
    }
    return null;
  }
}
