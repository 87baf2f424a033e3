package dev.midturn.tool.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SandboxPlanningTest extends SandboxFixture {
  @Test
  void commandsReadEverythingAndChangeNoneOfTheUsersFiles() throws Exception {
    Path extra = Files.createDirectory(outside.resolve("extra"));
    env.put("MIDTURN_SANDBOX_WRITE", extra.toString());
    write("a", "first\n");
    unconfined(INIT + " && git add a && git commit -qm start");
    use(ApprovalPolicy.PLAN);

    assertThat(confined("git log --format=%s && git status -s && t=$(mktemp) && cp a $t && cat $t"))
        .isEqualTo("start\nfirst\n" + OK);
    for (String change :
        new String[] {"echo x > a", "rm a", "git branch other", "touch " + extra.resolve("b")}) {
      assertThat(confined(change)).as(change).contains("read-only for you");
    }
    assertThat(root.resolve("a")).hasContent("first");
    assertThat(extra).isEmptyDirectory();

    use(ApprovalPolicy.AUTO);
    assertThat(confined("rm a && touch " + extra.resolve("b"))).isEqualTo(OK);
  }

  @Test
  void whatCouldChangeFilesDoesNotRunUnasked() throws Exception {
    Tool.Action fromBefore = prepare("run_command", "command", "touch a");
    startJob(1, "echo up; sh");
    assertThat(outsideSandbox("ls").has(Tool.Trait.REMEMBERED)).isTrue();
    use(ApprovalPolicy.PLAN);

    assertThat(policy.allows(Tool.Effect.EXECUTE, fromBefore)).isFalse();
    assertThat(policy.allows(Tool.Effect.EXECUTE, outsideSandbox("ls"))).isFalse();
    assertThat(outsideSandbox("ls").has(Tool.Trait.REMEMBERED)).isFalse();
    assertThat(
            policy.allows(
                Tool.Effect.READ, prepare("job", "action", "send", "id", 1, "text", "touch a")))
        .isFalse();
  }

  private void use(ApprovalPolicy chosen) {
    policy = chosen;
    toolbox.usePolicy(chosen);
  }
}
