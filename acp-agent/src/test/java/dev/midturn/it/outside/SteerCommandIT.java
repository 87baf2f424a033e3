package dev.midturn.it.outside;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import dev.midturn.it.BlackBox;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * {@code midturn steer}, {@code queue} and {@code sessions}, beside the process that owns the turn.
 */
class SteerCommandIT extends BlackBox {
  private AcpSession session;
  private MidturnInbox inbox;
  private Call turn;
  private Exchange first;

  @BeforeEach
  void startATurn() {
    session = session();
    inbox = new MidturnInbox(session);
    turn = session.prompt("start");
    first = model.next();
  }

  @Test
  void textComesFromTheArgumentOrStdinAndIsPlainUnlessAskedOtherwise() {
    Path below = stage.write("src/deep/file", "").getParent();
    assertThat(stage.spawn(below, Midturn.command("steer", "!echo plain >> f")).awaitEnd())
        .isZero();
    Child piped = stage.spawn(Midturn.command("steer", "--follow-up", "-"));
    piped.write("`id` 日本\nline two".getBytes(UTF_8));
    piped.closeInput();
    assertThat(piped.awaitEnd()).isZero();
    assertThat(midturn("steer", "--shell", "!echo shell >> f").awaitEnd()).isZero();

    model.agree();
    first.say("ok");
    turn.result();
    assertThat(model.lastRequest().shape())
        .containsExactly(
            "user:start",
            "assistant",
            "user:!echo plain >> f",
            "assistant",
            "user:`id` 日本\nline two");
    assertThat(stage.read("f")).isEqualTo("shell\n");
  }

  @Test
  void stdinThatIsEmptyOrNotUtf8IsRefusedWhole() {
    for (byte[] bytes : List.of(new byte[0], new byte[] {'a', (byte) 0xff})) {
      Child piped = stage.spawn(Midturn.command("steer", "-"));
      piped.write(bytes);
      piped.closeInput();
      assertThat(piped.awaitEnd()).isNotZero();
      assertThat(piped.errors()).isNotBlank().doesNotContain("Exception");
    }
    assertThat(inbox.pending()).isEmpty();
  }

  @Test
  void anIdMakesARetrySafeEvenAfterTheTurn() {
    String[] steer = {"steer", "--id", "once", "--json", "S1"};
    Node receipt = Node.parse(midturn(steer).output());
    assertThat(receipt)
        .isEqualTo(receipt.with("inputId", "once", "state", "accepted", "mode", "steer"));
    assertThat(Node.parse(midturn(steer).output())).isEqualTo(receipt);
    assertThat(midturn("steer", "--id", "once", "other").awaitEnd()).isNotZero();

    first.say("ok");
    model.next().say("done");
    turn.result();
    Child retry = midturn(steer);
    assertThat(retry.awaitEnd()).isZero();
    assertThat(Node.parse(retry.output()).get("state").text()).isEqualTo("consumed");
    assertThat(model.lastRequest().delivered("S1", "other")).containsExactly("S1");
  }

  @Test
  void waitReturnsWhenTheInputIsConsumedOrHandedBack() {
    Child consumed = stage.spawn(Midturn.command("steer", "--wait", "--json", "S1"));
    Child parked = stage.spawn(Midturn.command("steer", "--wait", "--json", "--follow-up", "F1"));
    Wait.until("both inputs", () -> inbox.pending().size() == 2);

    first.say("ok");
    assertThat(consumed.awaitEnd()).isZero();
    assertThat(Node.parse(consumed.output()).get("state").text()).isEqualTo("consumed");
    assertThat(parked.handle().isAlive()).isTrue();

    session.client().process().kill();
    assertThat(parked.awaitEnd()).isNotZero();
    assertThat(Node.parse(parked.output()).get("parked").is(true)).isTrue();
  }

  @Test
  void withNoTurnHereTheTextIsPrintedBack() {
    Child elsewhere =
        stage.spawn(stage.folder("workspace-2"), Midturn.command("steer", "my words"));
    assertThat(elsewhere.awaitEnd()).isNotZero();
    assertThat(elsewhere.output() + elsewhere.errors()).contains("my words");

    inbox.steer("S1");
    stage.crash();
    Child orphaned = midturn("steer", "my words");
    assertThat(orphaned.awaitEnd()).as("the owner has died").isNotZero();
    assertThat(orphaned.output() + orphaned.errors()).contains("my words");
    Node queue = Node.parse(midturn("queue", "--session", session.id(), "--json").output());
    assertThat(queue.get("turnId").isNull()).isTrue();
    assertThat(queue.get("steering").texts("text")).containsExactly("S1");
  }

  @Test
  void withSeveralTurnsItListsThemAndPicksNone() {
    AcpSession other = session.client().newSession();
    other.prompt("another");
    model.next();

    Child unsure = midturn("steer", "S1");
    assertThat(unsure.awaitEnd()).isNotZero();
    assertThat(unsure.output() + unsure.errors()).contains(session.id(), other.id());
    assertThat(midturn("sessions").output()).contains(session.id(), other.id());
    assertThat(midturn("steer", "--session", other.id(), "S2").awaitEnd()).isZero();
    assertThat(inbox.pending()).isEmpty();
    assertThat(new MidturnInbox(other).pending()).containsExactly("S2");
  }

  @Test
  void queueListsDropsAndClears() {
    Input steer = inbox.steer("S1");
    Call queued = inbox.prompt("F1", "followUp");

    assertThat(midturn("queue").output()).contains(steer.id(), "S1", "F1");
    assertThat(midturn("queue", "drop", steer.id()).awaitEnd()).isZero();
    assertThat(midturn("queue", "drop", "nobody").awaitEnd()).isNotZero();
    assertThat(midturn("queue", "clear").output()).contains("F1").doesNotContain("S1");
    assertThat(queued.stopReason()).isEqualTo("cancelled");
    assertThat(inbox.pending()).isEmpty();
  }

  @Test
  void eightProcessesAtOnceLoseAndDoubleNothing() {
    // The owner writes all the while, so that the eight contend with it as well as each other.
    AtomicBoolean steering = new AtomicBoolean(true);
    model.script(
        request -> true,
        exchange -> {
          if (steering.get()) {
            exchange.run("sleep 0.2");
          } else {
            exchange.say("done");
          }
        });
    first.run("true");
    String[] texts = IntStream.range(0, 8).mapToObj(i -> "S" + i).toArray(String[]::new);

    List<Child> steers =
        Stream.of(texts).map(text -> stage.spawn(Midturn.command("steer", text))).toList();
    for (Child steer : steers) {
      assertThat(steer.awaitEnd()).isZero();
      assertThat(steer.output() + steer.errors()).doesNotContain("locked");
    }
    steering.set(false);

    assertThat(turn.stopReason()).isEqualTo("end_turn");
    assertThat(model.lastRequest().delivered(texts)).containsExactlyInAnyOrder(texts);
    assertThat(session.echoes()).containsExactlyInAnyOrder(texts);
  }
}
