package dev.midturn.tool.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Tool;
import dev.midturn.port.Workspace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a command can change and reach, and what happens where there is no sandbox. */
class SandboxTest extends SandboxFixture {
  @Test
  void aCommandWritesToTheWorkspaceAndNowhereElse() throws Exception {
    Path notes = Files.writeString(home.resolve(".notes"), "old");
    Files.createSymbolicLink(root.resolve("link"), notes);

    assertThat(confined("mkdir a && echo made > a/b")).isEqualTo("Exit status 0.");
    assertThat(root.resolve("a/b")).hasContent("made");
    assertThat(confined("echo new > ~/.notes"))
        .contains("~/.notes went into the sandbox's own home folder");
    confined("echo new > link; rm '" + notes + "'");
    assertThat(confined("touch /usr/new")).contains(HINT);
    confined("echo new > ../beside");
    assertThat(outside.resolve("beside")).doesNotExist();
    assertThat(notes).hasContent("old");
  }

  @Test
  void additionalRootsAndConfiguredFoldersAreWritable() throws Exception {
    Path second = Files.createDirectory(outside.resolve("second"));
    Files.writeString(second.resolve(".env"), "hunter2");
    Path cache = Files.createDirectory(home.resolve(".gradle"));
    inHome("library/a", "shared");
    workspace = workspace.withAdditionalRoots(List.of(second));
    env.putAll(
        Map.of("MIDTURN_SANDBOX_WRITE", "~/.gradle, /absent", "MIDTURN_SANDBOX_READ", "~/library"));

    assertThat(
            confined(
                "cp ~/library/a ../second/ && cp ~/library/a ~/.gradle/ && cat ../second/.env"))
        .contains(HINT)
        .doesNotContain("hunter2");
    assertThat(second.resolve("a")).hasContent("shared");
    assertThat(cache.resolve("a")).hasContent("shared");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theTempFolderIsTheSessionsOwnAndGoesWithIt() throws Exception {
    String name = "/tmp/" + outside.getFileName() + ".txt";
    run("write_file", "path", name, "content", "from a tool\n");
    confined("echo from a command >> " + name);
    Tool.Action read = prepare("read_file", "path", name);
    Path real = Path.of(read.preview().locations().get(0).path());

    assertThat(policy.allows(Tool.Effect.READ, read)).isTrue();
    assertThat(read(name)).isEqualTo("from a tool\nfrom a command\n");
    assertThat(Path.of(name)).doesNotExist();
    toolbox.close();
    while (Files.exists(real.getParent().getParent())) {
      Thread.sleep(20);
    }
  }

  @Test
  void midturnsOwnFilesAndTheUsersTokensAreOutOfReach() throws Exception {
    env.put("MIDTURN_HOME", root.resolve("own").toString());
    env.putAll(
        Map.of(
            "GITHUB_TOKEN",
            "hunter2",
            "AWS_SECRET_ACCESS_KEY",
            "hunter2",
            "DB",
            "pg://me:hunter2@db",
            "KEPT",
            "yes"));
    write("own/data/midturn.db", "hunter2");

    assertThat(
            confined(
                "env; cat own/data/* /proc/*/environ; echo approve = all > own/config; mv own old"))
        .contains("KEPT=yes")
        .doesNotContain("hunter2");
    assertThat(root.resolve("own/config")).isEmptyFile();
    assertThat(confined("test -e /proc/" + ProcessHandle.current().pid()))
        .contains("Exit status 1.");
  }

  @Test
  void aServerOutsideIsOutOfReachUntilTheUserAgrees() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String connect = "exec 3<>/dev/tcp/127.0.0.1/" + server.getLocalPort();

      assertThat(confined(connect)).doesNotContain(OK).contains(HINT);
      unconfined(connect);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"s", "user/.nvm/a/b/s", "work space/s"})
  void aSocketOutsideIsOutOfReach(String name) throws Exception {
    Path socket = outside.resolve(name);
    Files.createDirectories(socket.getParent());
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(socket));
      String connect =
          "perl -MSocket -e 'socket S, AF_UNIX, SOCK_STREAM, 0; connect S, sockaddr_un(shift) or exit 7' '"
              + socket
              + "'";

      assertThat(confined(connect)).contains("Exit status 7.");
      unconfined(connect);
    }
  }

  @Test
  void aServerIsReachedByTheUserAndTheAgentOnTheSamePort() throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    startJob(1, serverOn(port));

    assertThat(announcedPort()).isEqualTo(port);
    assertThat(fetch(port)).isEqualTo("hello");
    assertThat(confined("cat </dev/tcp/127.0.0.1/" + port)).isEqualTo("hello\n" + OK);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void ifThePortIsTakenTheUserIsToldAnother() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int port = taken.getLocalPort();
      startJob(1, serverOn(port));

      int other = announcedPort();
      assertThat(notices.get(0)).contains("port " + port + " is taken");
      assertThat(fetch(other)).isEqualTo("hello");
      assertThat(confined("cat </dev/tcp/127.0.0.1/" + port)).isEqualTo("hello\n" + OK);

      run("job", "id", 1, "action", "stop");
      new ServerSocket(other, 1, InetAddress.getLoopbackAddress()).close();
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void stoppingACommandEndsEvenItsDaemons() throws Exception {
    startJob(1, "exec 9>lock; flock 9; (setsid sleep 600 &); echo up; sleep 600 & wait");
    run("job", "id", 1, "action", "stop");

    unconfined("flock -w 30 lock true");
  }

  @Test
  void anOrdinaryFailureIsNotBlamedOnTheSandbox() throws Exception {
    assertThat(confined("cat missing")).contains("No such file").doesNotContain(HINT);
    assertThat(confined("echo \"EROFS: read-only file system, open '/a/.git/hooks/x'\"; seq 500"))
        .contains(HINT, "none was installed");
    assertThat(confined("echo 'curl: (6) Could not resolve host: a.example'; exit 6"))
        .contains(HINT, "only HTTP");
  }

  @Test
  void noProgramFromTheWorkspaceStartsTheSandbox() throws Exception {
    for (String program : List.of("bwrap", "nsenter", "setsid", "bash")) {
      assertThat(write("bin/" + program, "#!/bin/sh\necho planted").toFile().setExecutable(true))
          .isTrue();
    }
    env.put("PATH", root.resolve("bin") + ":" + env.get("PATH"));

    assertThat(confined("echo real")).isEqualTo("real\nExit status 0.");
  }

  @ParameterizedTest
  @CsvSource({
    "missing, install the packages bubblewrap",
    "broken, no namespaces here",
    "home, your home folder"
  })
  @EnabledOnOs(OS.LINUX)
  void withNoSandboxCommandsAskAndTheUserIsToldOnce(String obstacle, String advice)
      throws Exception {
    Path programs = Files.createDirectory(outside.resolve("programs"));
    if (obstacle.equals("home")) {
      workspace = Workspace.at(home);
    } else {
      env.put("PATH", programs.toString());
    }
    if (obstacle.equals("broken")) {
      assertThat(
              Files.writeString(
                      programs.resolve("bwrap"),
                      "#!/bin/sh\necho bwrap: no namespaces here; exit 1")
                  .toFile()
                  .setExecutable(true))
          .isTrue();
    }

    for (int i = 0; i < 2; i++) {
      assertThat(policy.allows(Tool.Effect.EXECUTE, prepare("run_command", "command", "true")))
          .isFalse();
    }
    assertThat(notices).singleElement().asString().contains("each command asks", advice);
    assertThat(equip().systemPrompt() + toolbox.news()).contains("runs unconfined", advice);
  }

  @ParameterizedTest
  @EnumSource(names = {"ASK", "EDITS", "ALL"})
  void theOtherPoliciesHaveNoSandbox(ApprovalPolicy other) throws Exception {
    policy = other;
    shell("touch ~/made");

    assertThat(home.resolve("made")).exists();
  }

  @Test
  void leavingTheSandboxTakesAReasonWhichTheQuestionShows() throws Exception {
    assertThatThrownBy(() -> prepare("run_command", "command", "true", "outside_sandbox", true))
        .hasMessageContaining("needs a reason");
    assertThat(outsideSandbox("true").preview().content().toString()).contains("Reason: A test.");
  }

  @Test
  void alwaysDoesNotOutlastTheCodeThatItWasGivenFor() throws Exception {
    unconfined(INIT);
    Tool.Action first = outsideSandbox("make test");

    assertThat(first.has(Tool.Trait.REMEMBERED)).isFalse();
    assertThat(outsideSandbox("make test").scopeKey()).isEqualTo(first.scopeKey());
    run("write_file", "path", "Makefile", "content", "test:");
    String afterEdit = outsideSandbox("make test").scopeKey();
    confined("true");
    assertThat(List.of(first.scopeKey(), afterEdit, outsideSandbox("make test").scopeKey()))
        .doesNotHaveDuplicates();
  }

  @Test
  void aPrefixCoversNoPathThatLeavesTheWorkspaceOrIsSecret() throws Exception {
    unconfined(INIT);
    write(".env", "hunter2");
    Path key = inHome(".ssh/id_ed25519", "hunter2");
    Files.createSymbolicLink(root.resolve("link"), key.getParent());

    assertThat(outsideSandbox("git diff main a.txt").scopeKey()).isEqualTo("git diff");
    for (String path : List.of(key.toString(), "../user", "link/id_ed25519", ".env")) {
      assertThat(outsideSandbox("git diff a.txt " + path).has(Tool.Trait.REMEMBERED)).isFalse();
    }
  }

  @Test
  void thePrefixesOfAnOlderReleaseLoadAndCoverOnlyWhatAPrefixNowDoes() throws Exception {
    UUID name =
        UUID.nameUUIDFromBytes(root.toRealPath().toString().getBytes(StandardCharsets.UTF_8));
    for (String prefix : List.of("git+push", "git+status")) {
      write(outside.resolve("home/data/permissions/" + name).resolve(prefix).toString(), "");
    }
    equip();

    assertThat(toolbox.grants().list()).containsExactly("git push", "git status");
    assertThat(outsideSandbox("git status -s").scopeKey()).isEqualTo("git status");
    assertThat(outsideSandbox("git push").has(Tool.Trait.REMEMBERED)).isFalse();
  }

  @Test
  void theRemedyFitsTheSystem() throws Exception {
    Obstacles obstacles = new Obstacles(root);
    write(".dockerenv", "");
    assertThat(obstacles.remedy()).contains("seccomp=unconfined");
    write("proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n");
    assertThat(obstacles.remedy()).contains("bwrap-userns-restrict").doesNotContain("--approve");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aSocketInAFolderThatCannotBeEnteredStopsNothing() throws Exception {
    Path closed = Files.createDirectory(outside.resolve("closed"));
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(closed.resolve("s")));
      env.put("MIDTURN_SANDBOX_READ", outside.toString());
      unconfined(
          "chmod 700 ../closed && { chown 12345 ../closed 2>/dev/null || chmod 0 ../closed; }");

      assertThat(confined("echo hi")).isEqualTo("hi\n" + OK);
    }
  }

  private static String serverOn(int port) {
    return "perl -MIO::Socket -e '$| = 1; $s = IO::Socket::INET->new(Listen => 1, LocalAddr => shift) or die; print \"up\\n\"; while ($c = $s->accept) { print $c \"hello\"; close $c }' 127.0.0.1:"
        + port;
  }

  /** Waits until the user is told of a server, and returns the port that they were told. */
  private int announcedPort() throws InterruptedException {
    while (notices.isEmpty()) {
      Thread.sleep(20);
    }
    return Integer.parseInt(notices.get(0).replaceFirst(".*http://localhost:(\\d+).*", "$1"));
  }

  private static String fetch(int port) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  @Test
  void inputToAConfinedJobNeedsNoQuestion() throws Exception {
    startJob(1, "echo up; sh");
    Tool.Action send = prepare("job", "id", 1, "action", "send", "text", "echo $((6 * 7)); exit");
    assertThat(send.has(Tool.Trait.SANDBOXED)).isTrue();
    assertThat(send.run(context).text()).startsWith("42\n");
  }
}
