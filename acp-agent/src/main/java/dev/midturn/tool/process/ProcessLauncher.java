package dev.midturn.tool.process;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.io.SearchPath;
import dev.midturn.protocol.content.McpServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Starts programs in the workspace, each in a session of its own. So a program has no terminal to
 * wait for, and its process group cannot outlive the agent.
 *
 * <p>A watcher in the group holds the agent's end of a pipe, and ends the group when it closes. The
 * kernel closes it however the agent dies, and the agent closes it to stop the program.
 */
public final class ProcessLauncher {
  /** Apple's pkill cannot pick a session, so Perl asks for each process's with getsid(2). */
  private static final String TERMINATE_SESSION =
      System.getProperty("os.name").startsWith("Mac")
          ? "/usr/bin/perl -e 'kill TERM => grep { syscall(310, $_) == $ARGV[0] } map { 0 + $_ } `/bin/ps -axo pid=`' $$"
          : "command -p pkill -TERM -s $$";

  /**
   * TERM comes first, so that git removes its locks. It also goes to groups made in the session.
   */
  private static final String END_GROUP =
      "kill -TERM -$$; " + TERMINATE_SESSION + "; command -p sleep 0.02; kill -KILL -$$";

  /** Runs as the group's leader, and becomes the program. */
  private static final String WITHOUT_INPUT =
      """
      exec 3<&0 </dev/null
      (trap '' HUP INT TERM; (read -r _ <&3; %s) &) >/dev/null 2>&1
      exec %%s"$@" 3<&-
      """
          .formatted(END_GROUP);

  /** The same, with the {@link InputPipe} that is its first argument as the program's input. */
  private static final String WITH_PIPE =
      """
      exec 3<&0 </dev/null
      (trap '' HUP INT TERM; (read -r _ <&3; %s) &) >/dev/null 2>&1
      exec <"$1"; command -p rm -rf "${1%%%%/*}"; shift
      exec %%s"$@" 3<&-
      """
          .formatted(END_GROUP);

  /** The watcher also passes the input on, and gives the program a moment to leave at its end. */
  private static final String WITH_INPUT =
      """
      (trap '' HUP INT TERM; command -p cat; exec >&-; command -p sleep 0.3; %1$s) 2>/dev/null |
      ((exec %%s"$@"); echo "exit status $?" >&2; trap '' TERM; %1$s)
      """
          .formatted(END_GROUP);

  /** macOS has no setsid program, but it has Perl. */
  private static final String PERL_SETSID =
      "use POSIX 'setsid'; setsid; delete $ENV{PERL_BADLANG}; exec @ARGV";

  /** The names that the watcher's shell and Perl pass on, without acting on them themselves. */
  private static final Pattern PASSES_THROUGH =
      Pattern.compile("(?!(?:IFS|SHELLOPTS|PERL5OPT|PERL_BADLANG)$)[A-Za-z_]\\w*");

  private final Path folder;
  private final ChildEnvironment environment;
  private final Supplier<List<Path>> writable;

  /** Helpers such as bash are never taken from {@code writable}, which commands can change. */
  public ProcessLauncher(Path folder, ChildEnvironment environment, Supplier<List<Path>> writable) {
    this.folder = folder;
    this.environment = environment;
    this.writable = writable;
  }

  /** Starts {@code command} with its errors merged into its output. Only a job has any input. */
  ProcessGroup shell(String command, boolean job) throws IOException {
    return shell(List.of(), command, environment.ofCommand(), job);
  }

  /** The same, as the last words of the command line {@code wrapper}. */
  public ProcessGroup shell(
      List<String> wrapper, String command, Map<String, String> variables, boolean job)
      throws IOException {
    List<String> program = new ArrayList<>(wrapper);
    program.addAll(List.of(requireNonNullElse(find("bash", "/bin"), "/bin/sh"), "-c", command));
    if (!job) {
      return new ProcessGroup(
          watched(WITHOUT_INPUT, program, variables).redirectErrorStream(true).start());
    }
    InputPipe input = new InputPipe();
    program.add(0, input.path().toString());
    try {
      return new ProcessGroup(
          watched(WITH_PIPE, program, variables).redirectErrorStream(true).start(), input);
    } catch (IOException e) {
      input.close();
      throw e;
    }
  }

  /** Runs {@code command} under {@code wrapper} with the system's own shell and no variables. */
  public ProcessGroup plainShell(List<String> wrapper, String command) throws IOException {
    List<String> program = new ArrayList<>(wrapper);
    program.addAll(List.of("/bin/sh", "-c", command));
    return new ProcessGroup(
        watched(WITHOUT_INPUT, program, Map.of()).redirectErrorStream(true).start());
  }

  /** Starts a program of midturn's own that ends by itself when its input does. */
  public Process helper(List<String> program) throws IOException {
    Map<String, String> variables = new HashMap<>();
    List<String> line = new ArrayList<>(newSession(variables));
    line.addAll(program);
    ProcessBuilder builder =
        new ProcessBuilder(line).directory(new File("/")).redirectErrorStream(true);
    builder.environment().clear();
    builder.environment().putAll(variables);
    return builder.start();
  }

  public ChildEnvironment environment() {
    return environment;
  }

  /** Starts an MCP server, with its own variables added to those of a command. */
  public ProcessGroup server(McpServer.Stdio server) throws IOException {
    List<String> program = new ArrayList<>(List.of(server.command()));
    program.addAll(server.args());
    return new ProcessGroup(
        watched(WITH_INPUT, program, environment.ofServer(server.env())).start());
  }

  private ProcessBuilder watched(String watcher, List<String> program, Map<String, String> wanted)
      throws IOException {
    Map<String, String> variables = new HashMap<>();
    String restore = carry(wanted, variables);
    List<String> line = new ArrayList<>(newSession(variables));
    line.addAll(List.of("/bin/sh", "-c", watcher.formatted(restore), "midturn"));
    line.addAll(program);
    ProcessBuilder builder = new ProcessBuilder(line).directory(folder.toFile());
    // An unchanged value is not set again, because its bytes may not be valid text.
    Map<String, String> inherited = builder.environment();
    inherited.keySet().removeIf(name -> !variables.containsKey(name));
    variables.forEach(
        (name, value) -> {
          if (!value.equals(inherited.get(name))) {
            inherited.put(name, value);
          }
        });
    return builder;
  }

  /**
   * Fills {@code variables} with what the watcher's shell can pass on, and returns the words that
   * make {@code wanted} of that again. They hold no value, which {@code ps} would show to others.
   */
  private static String carry(Map<String, String> wanted, Map<String, String> variables) {
    List<String> carriers = new ArrayList<>();
    wanted.forEach(
        (name, value) -> {
          if (PASSES_THROUGH.matcher(name).matches()) {
            variables.put(name, value);
          } else {
            String carrier = ChildEnvironment.CARRIER + carriers.size();
            carriers.add(carrier);
            variables.put(carrier, name + "=" + value);
          }
        });
    return carriers.isEmpty()
        ? ""
        : "/usr/bin/env -u %s -- \"$%s\" "
            .formatted(String.join(" -u ", carriers), String.join("\" \"$", carriers));
  }

  /** The start of a command line that runs its rest in a new session. */
  private List<String> newSession(Map<String, String> variables) throws IOException {
    String setsid = find("setsid", "");
    if (setsid != null) {
      return List.of(setsid);
    }
    String perl = find("perl", "/usr/bin");
    if (perl == null) {
      throw new IOException("midturn needs setsid or perl on the PATH to run a program");
    }
    variables.put("PERL_BADLANG", "0"); // Perl would warn of a locale that is not installed.
    return List.of(perl, "-e", PERL_SETSID);
  }

  /** The folders that commands can change just now. */
  public List<Path> writable() {
    return writable.get();
  }

  /** Looks on the PATH, and then in {@code usualFolder}. */
  public @Nullable String find(String program, String usualFolder) {
    return new SearchPath(environment.searchPath() + ":" + usualFolder, writable.get())
        .find(program)
        .orElse(null);
  }
}
