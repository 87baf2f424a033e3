package dev.midturn.it.store;

import static dev.midturn.it.Errors.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.StoreFile;
import dev.midturn.conformance.inbox.Dialect;
import dev.midturn.conformance.inbox.Inbox;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.inbox.QueueInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.it.BlackBox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A store that cannot be written, is damaged, or comes from a later version. */
class StoreFaultsIT extends BlackBox {
  @Test
  @EnabledOnOs(OS.LINUX)
  void anUnwritableStoreRefusesInputInEveryDialectAndLosesNothing() {
    AcpSession session = session();
    MidturnInbox inbox = new MidturnInbox(session);
    Call turn = session.prompt("start");
    Exchange first = model.next();
    inbox.steer("before");

    limitFileSize(session, "0");
    for (Dialect dialect : Dialect.extensions()) {
      Inbox each = dialect.inbox(session);
      assertRefused(
          each.send(each.draft("refused")),
          each instanceof QueueInbox ? -32000 : -32603,
          "store_unavailable");
    }
    limitFileSize(session, "unlimited");

    inbox.steer("after");
    first.say("ok");
    model.next().say("done");
    assertThat(turn.stopReason()).isEqualTo("end_turn");
    assertThat(model.lastRequest().delivered("before", "refused", "after"))
        .containsExactly("before", "after");
    StoreFile.of(stage).assertIntact();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aCancelThatCannotBeWrittenStillStopsTheTurnAndDeliversNothing() {
    AcpSession session = session();
    MidturnInbox inbox = new MidturnInbox(session);
    Gate gate = stage.gate();
    Call turn = session.prompt("start");
    model.next().run(gate.command());
    gate.awaitEntered();
    inbox.steer("S1");

    limitFileSize(session, "0");
    session.cancel();
    gate.awaitKilled();
    assertThat(turn.stopReason()).isEqualTo("cancelled");
    limitFileSize(session, "unlimited");

    model.agree();
    session.ask("again");
    assertThat(model.lastRequest().shape())
        .containsExactly("user:start", "assistant", "tool", "user:again");
    assertThat(inbox.pending()).containsExactly("S1");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskFailsTheTurnAndWhatWasAcceptedIsDeliveredOnceThereIsRoom() throws IOException {
    Files.createDirectories(stage.home());
    List<String> onSmallDisk =
        List.of(
            "unshare",
            "-rm",
            "sh",
            "-c",
            "mount -t tmpfs -o size=8m tmpfs \"$MIDTURN_HOME\" && exec \"$@\"",
            "sh");
    assumeTrue(
        stage.spawn(concat(onSmallDisk, List.of("true"))).awaitEnd() == 0,
        "this machine allows no mount namespace");
    AcpSession session =
        stage
            .connect(unused -> stage.spawn(concat(onSmallDisk, Midturn.onModel(stage, "acp"))))
            .initialize()
            .newSession();
    MidturnInbox inbox = new MidturnInbox(session);
    Call turn = session.prompt("start");
    Exchange first = model.next();
    inbox.steer("accepted");

    Path filler =
        Path.of(
            "/proc/" + session.client().process().handle().pid() + "/root" + stage.home(),
            "filler");
    assertThatThrownBy(() -> Files.write(filler, new byte[9 << 20]))
        .hasMessageContaining("No space");
    Call refused = inbox.send(inbox.draft("refused"));
    assertRefused(refused, -32000, "store_unavailable");
    assertThat(refused.error().get("message").text()).containsAnyOf("full", "space");
    first.say("an answer that cannot be saved");
    assertThat(turn.errorCode()).isEqualTo(-32603);
    assertThat(turn.error().get("message").text()).containsAnyOf("full", "space");

    Files.delete(filler);
    assertThat(inbox.target()).as("the failed turn is not open").isEmpty();
    assertThat(inbox.pending()).containsExactly("accepted");
    model.agree();
    session.ask("/queue resume");
    assertThat(model.lastRequest().shape()).containsExactly("user:start", "user:accepted");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100, 4096})
  void aDamagedDatabaseIsNamedAndNeverOverwritten(int intactBytes) throws IOException {
    StoreFile store = storeWithATurn();
    byte[] bytes = Files.readAllBytes(store.path());
    Arrays.fill(bytes, intactBytes, bytes.length, (byte) 'x');
    Files.write(store.path(), bytes);

    assertRefusedAndUntouched(store, "damaged");
  }

  @Test
  void aDatabaseFromANewerVersionIsRefusedAndUntouched() throws IOException {
    StoreFile store = storeWithATurn();
    store.pragma("user_version = 999");

    assertRefusedAndUntouched(store, "newer");
  }

  private StoreFile storeWithATurn() {
    model.agree();
    session().ask("start");
    stage.crash();
    StoreFile store = StoreFile.of(stage);
    store.pragma("wal_checkpoint(TRUNCATE)");
    return store;
  }

  private void assertRefusedAndUntouched(StoreFile store, String cause) throws IOException {
    byte[] before = Files.readAllBytes(store.path());
    AcpClient client = agent();
    for (int attempt = 0; attempt < 2; attempt++) {
      Call refused = client.request("session/new", client.place());
      assertThat(refused.errorCode()).isEqualTo(-32603);
      assertThat(refused.error().get("message").text()).contains(store.path().toString(), cause);
    }
    client.process().closeInput();
    client.process().awaitExit();
    Child sessions = midturn("sessions");
    assertThat(sessions.awaitEnd()).isNotZero();
    assertThat(sessions.errors()).contains(store.path().toString(), cause).doesNotContain("\tat ");
    assertThat(store.path()).hasBinaryContent(before);
  }

  /** Makes the agent's writes fail even when it runs as root, which file modes would not. */
  private void limitFileSize(AcpSession session, String bytes) {
    String pid = Long.toString(session.client().process().handle().pid());
    assertThat(stage.spawn(List.of("prlimit", "--pid", pid, "--fsize=" + bytes + ":")).awaitEnd())
        .isZero();
  }

  private static List<String> concat(List<String> head, List<String> tail) {
    return Stream.concat(head.stream(), tail.stream()).toList();
  }
}
