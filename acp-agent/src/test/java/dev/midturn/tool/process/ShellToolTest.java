package dev.midturn.tool.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.tool.ToolFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShellToolTest extends ToolFixture {
  /** Starts an orphan that ignores TERM, prints its id, and waits. */
  private static final String STUBBORN = "(trap '' TERM; /bin/sleep 600 & echo $!); /bin/sleep 600";

  /** An agent to be killed. */
  public static final class Victim {
    public static void main(String[] args) throws Exception {
      Process command =
          new ProcessLauncher(
                  Path.of("."), new ChildEnvironment(System.getenv(), Set.of()), List::of)
              .shell(STUBBORN, true)
              .leader();
      command.getInputStream().transferTo(System.out);
    }

    private Victim() {}
  }

  /** Without setsid on the PATH, groups are made as on macOS. */
  private void useSetsid(boolean available) {
    if (!available) {
      env.put("PATH", outside.toString());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void outputAndExitStatusComeBackAndInputIsClosed(boolean setsid) throws Exception {
    useSetsid(setsid);
    Tool.Output output =
        prepare(
                "run_command",
                "command",
                "read x; echo \"[$x]\"; pwd -P >&2; printf '\\303\\251'; exit 3")
            .run(context);
    assertThat(output)
        .isEqualTo(Tool.Output.failure("[]\n" + root.toRealPath() + "\né\nExit status 3."));
    assertThat(prepare("run_command", "command", "true").run(context))
        .isEqualTo(Tool.Output.of("Exit status 0."));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anAbortEndsTheWholeGroup(boolean setsid) throws Exception {
    useSetsid(setsid);
    Future<Tool.Output> running = start(prepare("run_command", "command", STUBBORN));
    String orphan = progress.take().strip();
    abort.raise();
    assertThatThrownBy(running::get).hasCauseInstanceOf(AbortSignal.Aborted.class);
    awaitEnd(orphan);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCommandDoesNotOutliveAKilledAgent(boolean setsid) throws Exception {
    useSetsid(setsid);
    ProcessBuilder builder = new ProcessBuilder(javaCommand(Victim.class));
    builder.environment().put("PATH", env.get("PATH"));
    Process agent = builder.start();
    String orphan = agent.inputReader(UTF_8).readLine();
    assertThat(ProcessHandle.of(Long.parseLong(orphan))).isPresent();
    agent.destroyForcibly();
    awaitEnd(orphan);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTimeoutAlsoEndsAGroupThatTheCommandMade(boolean setsid) throws Exception {
    useSetsid(setsid);
    String output =
        run(
            "run_command",
            "command",
            "set -m; (trap '' TERM; exec /bin/sleep 600) & echo $!; wait",
            "timeout_seconds",
            1);
    assertThat(output).endsWith("Timed out after 1 s and was stopped, with no exit status.");
    awaitEnd(output.lines().findFirst().orElseThrow());
  }

  @Test
  void aBackgroundProcessNeitherHoldsUpNorOutlivesItsCommand() throws Exception {
    String output = run("run_command", "command", "sleep 600 & echo $!");
    assertThat(output).endsWith("Exit status 0.");
    awaitEnd(output.lines().findFirst().orElseThrow());
  }

  @Test
  void longOutputKeepsItsHeadAndTail() throws Exception {
    String all = IntStream.rangeClosed(1, 100_000).mapToObj(i -> i + "\n").collect(joining());
    assertThat(run("run_command", "command", "seq 100000"))
        .isEqualTo(
            all.substring(0, 10_000)
                + "\n["
                + (all.length() - 30_000)
                + " characters left out]\n"
                + all.substring(all.length() - 20_000)
                + "[To read what was left out, use job with id 1 and offset 10000, or with a text to find.]\n"
                + "Exit status 0.");
    assertThat(run("job", "id", 1, "action", "read", "offset", 10_000))
        .startsWith(all.substring(10_000, 40_000))
        .endsWith("Go on with offset 40000.]");
    assertThat(run("job", "id", 1, "action", "read", "text", "54321"))
        .isEqualTo("offset " + all.indexOf("54321") + ": 54321\n");
    assertThat(toolbox.news()).isEmpty();
  }

  @Test
  void endlessOutputIsStopped() throws Exception {
    assertThat(run("run_command", "command", "yes"))
        .hasSizeLessThan(31_000)
        .contains("Printed more than 256 MiB");
  }

  @Test
  void aCommandSeesNoModelKey() throws Exception {
    Files.writeString(
        Files.createDirectory(outside.resolve("home")).resolve("config"),
        "model = openai/m\napi-key = saved-secret");
    env.putAll(
        Map.of(
            "OPENAI_API_KEY",
            "secret",
            "ANTHROPIC_API_KEY",
            "other-secret",
            "COPY",
            "other-secret",
            "ROUTER_KEY",
            "saved-secret",
            "MIDTURN_TOKEN",
            "secret",
            "AUTH",
            "Bearer other-secret",
            "db.url",
            "https://h/?key=saved-secret&x",
            "MIDTURN_CARRIED_1",
            "a.b=is other-secret",
            "KEPT",
            "yes"));
    assertThat(run("run_command", "command", "env")).contains("KEPT=yes").doesNotContain("secret");
  }

  @ParameterizedTest
  @CsvSource({"'',unset", "POSIX,POSIX"})
  void aCommandGetsTheUsersLocaleBack(String users, String seen) throws Exception {
    env.putAll(Map.of("LC_ALL", "C.UTF-8", "MIDTURN_USER_LC_ALL", users));
    assertThat(run("run_command", "command", "echo ${LC_ALL-unset} ${MIDTURN_USER_LC_ALL-unset}"))
        .startsWith(seen + " unset\n");
  }

  @Test
  void theDialogShowsAllOfWhatAllowAlwaysWouldCover() throws Exception {
    String command = "echo ```\nrm -r " + "x".repeat(300);
    Tool.Action action = prepare("run_command", "command", command);
    assertThat(action.preview().title()).startsWith("echo ``` ⏎ rm -r").endsWith("…");
    assertThat(action.preview().content())
        .containsExactly(ToolCallContent.text("````\n" + command + "\n````"));
    assertThat(action.scopeKey()).isEqualTo(command);
  }

  /** A session's leader has the session's id, and a new session has no terminal. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCommandHasASessionOfItsOwnAndSoNoTerminal(boolean setsid) throws Exception {
    useSetsid(setsid);
    env.putAll(Map.of("LANG", "xx_XX.UTF-8", "PERL5OPT", "-Mmissing"));

    assertThat(run("run_command", "command", "echo $$ $(/bin/ps -o sid=,tty= -p $$) $PERL5OPT"))
        .matches("(\\d+) \\1 \\? -Mmissing\nExit status 0.");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void variablesOfAnyNameReachACommand(boolean setsid) throws Exception {
    useSetsid(setsid);
    env.put("app.profile", "it's \"$x\" %s\nand more");
    env.put("-i", "dash");
    env.put("MIDTURN_CARRIED_1", "my-name=a=b");

    assertThat(run("run_command", "command", "/usr/bin/env"))
        .contains("app.profile=it's \"$x\" %s\nand more\n", "-i=dash\n", "my-name=a=b\n")
        .doesNotContain("MIDTURN_CARRIED", "PERL_BADLANG");
  }

  @ParameterizedTest
  @ValueSource(strings = {"EDITOR", "VISUAL", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "config"})
  void gitWaitsForNoEditorHoweverItWasChosen(String way) throws Exception {
    String editor = "sleep 600;:";
    List<String> settings = List.of("core.editor", "sequence.editor", "core.pager");
    env.putAll(Map.of(way, editor, "TERM", "xterm", "HOME", outside.toString()));
    write("a", "1");
    run(
        "run_command",
        "command",
        "git init; git config user.name n; git config user.email e@e; git add a; git commit -m first");
    for (String setting : way.equals("config") ? settings : List.<String>of()) {
      run("run_command", "command", "git config " + setting + " '" + editor + "'");
    }

    assertThat(run("run_command", "command", "git rebase -i --root && git -p log"))
        .contains("set GIT_SEQUENCE_EDITOR", "first", "Exit status 0.");
    assertThat(run("run_command", "command", "echo 2 > a; git commit -a"))
        .contains("No editor can open here", "empty commit message", "Exit status 1.");
  }

  @Test
  void aFullScreenProgramThatWaitsForKeysIsStopped() throws Exception {
    assertThat(run("run_command", "command", "printf '\\033[?1049h~'; sleep 600"))
        .isEqualTo("~\nWas stopped, because it waited for keys and there is no terminal.");
  }
}
