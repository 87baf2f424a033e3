package dev.midturn.tool.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.port.Workspace;
import dev.midturn.tool.ToolFixture;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each limit of the real sandbox, on files and servers that the test makes. */
@EnabledOnOs(OS.LINUX)
@EnabledIf("bubblewrapIsInstalled")
class SandboxTest extends ToolFixture {
  private static final String HINT = "The sandbox is the likely cause";
  private static final String INIT =
      "git init -q -b main && git config user.name n && git config user.email e@e";

  private Path home;

  /** .ci/run installs it. */
  static boolean bubblewrapIsInstalled() {
    return Stream.of(System.getenv("PATH").split(":", -1))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, "bwrap")));
  }

  @BeforeEach
  void useTheDefaultPolicy() {
    policy = ApprovalPolicy.AUTO;
    home = Path.of(env.get("HOME"));
  }

  @Test
  void aCommandWritesToTheWorkspaceAndNowhereElse() throws Exception {
    Path notes = Files.writeString(home.resolve(".notes"), "old");
    Files.createSymbolicLink(root.resolve("link"), notes);

    assertThat(confined("mkdir a && echo made > a/b")).isEqualTo("Exit status 0.");
    assertThat(root.resolve("a/b")).hasContent("made");
    for (String attempt :
        List.of("echo new > ~/.notes", "echo new > link", "rm ~/.notes", "touch ~/new")) {
      assertThat(confined(attempt)).contains("Read-only file system", HINT);
    }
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
        .contains("Permission denied");
    assertThat(second.resolve("a")).hasContent("shared");
    assertThat(cache.resolve("a")).hasContent("shared");
  }

  @Test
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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo x > .git/hooks/pre-commit",
        "git config core.fsmonitor x",
        "echo x >> .git/config",
        "mv .git old",
        "mv .git/hooks .git/old",
        "echo x > sub/inner/.git/hooks/pre-commit",
        "mv sub old",
        "echo x > my-hooks/pre-commit",
        "echo x > scripts/check",
        "echo x > .vscode/tasks.json",
        "echo x > .venv/bin/git"
      })
  void whatRunsLaterOutsideTheSandboxCannotBeChanged(String attempt) throws Exception {
    env.put("PATH", root.resolve(".venv/bin") + ":" + env.get("PATH"));
    write("scripts/check", "");
    unconfined(
        INIT
            + " && git init -q sub/inner && mkdir -p my-hooks .vscode .venv/bin && git config core.hooksPath my-hooks && ln -s ../../scripts/check .git/hooks/pre-push");

    assertThat(confined(attempt)).doesNotContain("Exit status 0.").contains(HINT);
  }

  @Test
  void gitCannotBeSentToAnotherConfig() throws Exception {
    unconfined(INIT);

    assertThat(confined("echo ../other > .git/commondir")).contains("it was removed");
    assertThat(root.resolve(".git/commondir")).doesNotExist();
  }

  @Test
  void gitWorksWithoutTheCredentialsInItsConfig() throws Exception {
    write("fixtures/test.key", "checked in");
    write("fixtures/a", "a");
    unconfined(
        INIT
            + " && git remote add origin https://me:hunter2@git.example/a && git add . && git commit -qm first");

    assertThat(
            confined(
                "git mv fixtures/a b && git commit -qam second && git status -s && git remote get-url origin && cat fixtures/test.key"))
        .isEqualTo("https://git.example/a\nchecked in\nExit status 0.");
    assertThat(root.resolve(".git/config")).content().contains("hunter2");
  }

  @Test
  void aSecretThatGitDoesNotIgnoreIsNotCommitted() throws Exception {
    write(".env", "hunter2");
    unconfined(INIT);

    assertThat(confined("git add -A"))
        .contains("Add the others by name")
        .doesNotContain("outside_sandbox");
    assertThat(confined("git ls-files")).isEqualTo("Exit status 0.");
  }

  @Test
  void aLinkedWorkTreeCanReadItsHistory() throws Exception {
    unconfined(
        "git init -q ~/main && git -C ~/main -c user.name=n -c user.email=e commit -q --allow-empty -m first && git -C ~/main worktree add -q --detach \"$PWD\"");

    assertThat(confined("git log --format=%s")).isEqualTo("first\nExit status 0.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".env",
        "web/deep/.env.local",
        "tls/server.key",
        ".aws/credentials",
        "~/.ssh/id_ed25519",
        "~/.aws/credentials",
        "~/.netrc",
        "~/.npmrc",
        "~/.config/gh/hosts.yml",
        "~/.config/tool/credentials",
        "~/.cargo/credentials.toml",
        "~/.bash_history",
        "~/code/other/.env",
        "~/diary.txt"
      })
  void aSecretCannotBeReadEvenIfItCameAfterTheFirstCommand(String name) throws Exception {
    confined("true");
    Path file =
        name.startsWith("~/") ? inHome(name.substring(2), "hunter2") : write(name, "hunter2");
    Files.createSymbolicLink(root.resolve("link"), file);

    assertThat(confined("cat " + name)).contains(HINT, "it hides " + file.toRealPath());
    assertThat(confined("cat link; ln " + name + " copy; cat copy; grep -r hunter . ~"))
        .doesNotContain("hunter2");
    assertThat(file).hasContent("hunter2");
  }

  @Test
  void aKeyIsHiddenByItsContentAndACertificateIsNot() throws Exception {
    String key = "-----BEGIN PRIVATE " + "KEY-----\nhunter2" + "A".repeat(100);
    write("account.json", key);
    write("key.pem", key);
    write("ca.pem", "-----BEGIN CERTIFICATE-----");

    assertThat(confined("cat *")).contains("CERTIFICATE").doesNotContain("hunter2");
  }

  @Test
  void aSecretStaysOneWhateverACommandDoesAroundIt() throws Exception {
    write("web/.env", "hunter2");
    unconfined(INIT);

    confined(
        "mv web node_modules; git update-index --add --cacheinfo 100644,$(git hash-object -w --stdin),web/.env");

    assertThat(confined("git ls-files; cat web/.env node_modules/.env"))
        .startsWith("web/.env\n")
        .doesNotContain("hunter2");
    assertThat(prepare("read_file", "path", "web/.env").has(Tool.Trait.EXPOSES_SECRETS)).isTrue();
  }

  @Test
  void toolsAndSettingsInTheHomeFolderCanBeUsed() throws Exception {
    inHome("tools/x/lib/words", "from the tool");
    assertThat(inHome("tools/x/bin/x", "cat ~/tools/x/lib/words").toFile().setExecutable(true))
        .isTrue();
    Files.createSymbolicLink(
        home.resolve(".gitconfig"), inHome("dotfiles/gitconfig", "[user]\nname = Ada"));
    inHome(
        ".m2/settings.xml",
        "<settings><mirrors/><servers><password>hunter2</password></servers></settings>");
    env.put("PATH", home.resolve("tools/x/bin") + ":" + env.get("PATH"));

    assertThat(confined("git config user.name; x; cat ~/.m2/settings.xml"))
        .isEqualTo("Ada\nfrom the tool<settings><mirrors/></settings>\nExit status 0.");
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

      assertThat(confined(connect)).contains("Connection refused", HINT);
      assertThat(confined("tail -n +3 /proc/net/dev | cut -d: -f1 | grep -cw -e 'e.*' -e 'w.*'"))
          .startsWith("0\n");
      unconfined(connect);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"s", "user/.app/a/b/s", "work space/s"})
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
  void aSessionsCommandsShareALoopbackThatNobodyElseSees() throws Exception {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int port = free.getLocalPort();
      // The port is taken outside, so listening on it works only in a network of its own.
      run(
          "run_command",
          "background",
          true,
          "command",
          "perl -MIO::Socket -e '$| = 1; $s = IO::Socket::INET->new(Listen => 1, LocalAddr => shift) or die; print \"up\"; print {$s->accept} \"hello\"' 127.0.0.1:"
              + port);
      run("job", "id", 1, "action", "wait", "text", "up");

      assertThat(confined("cat </dev/tcp/127.0.0.1/" + port)).isEqualTo("hello\nExit status 0.");
    }
  }

  @Test
  void stoppingACommandEndsEvenItsDaemons() throws Exception {
    run(
        "run_command",
        "background",
        true,
        "command",
        "exec 9>lock; flock 9; (setsid sleep 600 &); echo up; sleep 600 & wait");
    run("job", "id", 1, "action", "wait", "text", "up");
    run("job", "id", 1, "action", "stop");

    unconfined("flock -w 30 lock true");
  }

  @Test
  void anOrdinaryFailureIsNotBlamedOnTheSandbox() throws Exception {
    assertThat(confined("cat missing")).contains("No such file").doesNotContain(HINT);
    assertThat(confined("echo 'curl: (6) Could not resolve host: a.example'; exit 6"))
        .contains(HINT, "no network");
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
                      programs.resolve("bwrap"), "#!/bin/sh\necho no namespaces here; exit 1")
                  .toFile()
                  .setExecutable(true))
          .isTrue();
    }

    for (int i = 0; i < 2; i++) {
      assertThat(policy.allows(Tool.Effect.EXECUTE, prepare("run_command", "command", "true")))
          .isFalse();
    }
    assertThat(notices).singleElement().asString().contains("each command asks", advice);
    assertThat(equip().systemPrompt() + toolbox.news()).contains("Each command asks the user");
  }

  @ParameterizedTest
  @EnumSource(names = {"ASK", "EDITS", "ALL"})
  void theOtherPoliciesHaveNoSandbox(ApprovalPolicy other) throws Exception {
    policy = other;
    shell("touch ~/made");

    assertThat(home.resolve("made")).exists();
  }

  @CanIgnoreReturnValue
  private String confined(String command) throws ToolException {
    Tool.Action action = prepare("run_command", "command", command);
    assertThat(policy.allows(Tool.Effect.EXECUTE, action)).as("runs unasked; %s", notices).isTrue();
    return action.run(context).text();
  }

  private void unconfined(String command) throws ToolException {
    Tool.Action action = prepare("run_command", "command", command, "outside_sandbox", true);
    assertThat(policy.allows(Tool.Effect.EXECUTE, action)).isFalse();
    assertThat(action.preview().title()).startsWith("Outside the sandbox: ");
    assertThat(action.run(context).text()).endsWith("Exit status 0.");
  }

  @CanIgnoreReturnValue
  private Path inHome(String name, String text) throws IOException {
    return write(home.resolve(name).toString(), text);
  }
}
