package dev.midturn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.inbox.Input;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Submission;
import dev.midturn.port.Workspace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How much a session may put on disk, and that it can be taken off again. */
class StoredTextTest {
  @TempDir Path folder;

  @Test
  void pendingInputHasATotalSizeAndWhatWasAcceptedStays() {
    String large = "x".repeat(22 << 20);
    try (Rig rig = new Rig(folder)) {
      rig.session.send("start");
      Input first = rig.session.submit(Submission.followUp(large));
      rig.session.submit(Submission.followUp(large));
      assertThatThrownBy(() -> rig.session.submit(Submission.followUp(large)))
          .isInstanceOf(Refusal.class)
          .hasMessageContaining("64 MiB");
      assertThat(rig.session.queue().inputs()).hasSize(2);
      rig.session.drop(first.id());
      assertThat(rig.session.submit(Submission.followUp(large)).state())
          .isEqualTo(Input.State.ACCEPTED);
    }
  }

  @Test
  void aDeletedSessionsTextIsInNoFile() throws IOException {
    try (Rig rig = new Rig(folder)) {
      Session other = rig.host.create(Workspace.at(folder));
      other.send("KEPT WORDS");
      rig.asked().say("ok");
      rig.session.send("PRIVATE prompt");
      Rig.Asked asked = rig.asked();
      rig.session.submit(Submission.followUp("PRIVATE ".repeat(2_000)));
      asked.say("PRIVATE answer");
      rig.asked().say("done");
      rig.ended();
      assertThat(storedBytes()).contains("PRIVATE");
      rig.host.delete(rig.session.id());
      assertThat(storedBytes()).doesNotContain("PRIVATE").contains("KEPT WORDS");
    }
  }

  /** Through another process, because closing a file here would drop this one's locks on it. */
  private String storedBytes() throws IOException {
    Process cat =
        new ProcessBuilder("sh", "-c", "cat *").directory(folder.resolve("data").toFile()).start();
    return new String(cat.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1);
  }
}
