package dev.midturn.conformance.kit;

import static dev.midturn.conformance.kit.Rule.E1;
import static dev.midturn.conformance.kit.Rule.E2;
import static dev.midturn.conformance.kit.Rule.E3;
import static dev.midturn.conformance.kit.Rule.U1;
import static dev.midturn.conformance.kit.Rule.U2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.inbox.Fate;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Node;
import java.util.stream.Stream;

/** Changing what waits, and going back: rules E1 to E3, U1 and U2. */
final class RevisionScenarios {
  private RevisionScenarios() {}

  @Checks(E1)
  static void anEditChangesTextAndPlaceAndAStaleOneIsAConflict(Trial t, MidturnInbox inbox) {
    t.requireMethod("input/edit");
    Exchange first = t.begin();
    Node one = inbox.receipt(inbox.steer("S1"));
    Node two = inbox.receipt(inbox.followUp("tpyo"));
    Node edited =
        inbox
            .edit(two, "prompt", Blocks.text("S2"), "mode", "steer", "before", one.get("inputId"))
            .result();
    assertThat(edited.get("revision").number()).isGreaterThan(two.get("revision").number());
    assertThat(reason(inbox.edit(two, "prompt", Blocks.text("stale")))).isEqualTo("input_conflict");
    assertThat(t.answer(first).shape())
        .containsExactly("user:start", "assistant", "user:S2", "user:S1");
  }

  @Checks(E2)
  static void anEditThatRacesItsDeliveryWinsWholeOrIsRefused(Trial t, MidturnInbox inbox) {
    t.requireMethod("input/edit");
    Exchange step = t.begin();
    for (int i = 0; i < 20; i++) {
      Input input = inbox.steer("old " + i);
      Node receipt = inbox.receipt(input);
      step.say("ok");
      Call edit = inbox.edit(receipt, "prompt", Blocks.text("new " + i));
      step = t.next();
      assertThat(step.request().delivered("old " + i, "new " + i))
          .containsExactly((edit.failed() ? "old " : "new ") + i);
      if (edit.failed()) {
        assertThat(reason(edit)).isEqualTo("already_consumed");
      }
      assertThat(inbox.submit(input)).isEqualTo(Fate.CONSUMED);
    }
  }

  @Checks(E3)
  static void editedWordsStayWords(Trial t, MidturnInbox inbox) {
    t.requireMethod("input/edit");
    Exchange first = t.begin();
    inbox.edit(inbox.receipt(inbox.steer("S1")), "prompt", Blocks.text("!echo x > f")).result();
    assertThat(t.answer(first).shape()).endsWith("user:!echo x > f");
    assertThat(t.stage().read("f")).isEmpty();
  }

  @Checks(value = U1, needsProcess = true)
  static void aRewindHandsTheMessageBackAndOutlivesARestart(Trial t, MidturnInbox inbox) {
    t.requireMethod("session/rewind");
    Exchange first = t.begin();
    Input steer = inbox.steer("S1");
    t.finish(t.answer(first));
    Node message = t.session().awaitUpdate("user_message_chunk", "S1").update().get("messageId");
    Node rewound =
        t.session().call("_midturn/session/rewind", "messageId", message, "files", false).result();
    assertThat(rewound.get("prompt").texts("text")).containsExactly("S1");
    t.crash();
    assertThat(t.probe().shape()).containsExactly("user:start", "assistant", "user:probe");
    assertThat(inbox.status(steer)).isEqualTo(Fate.CONSUMED);
  }

  @Checks(U2)
  static void anUndoRestoresWhatACommandChangedButNotWhatTheUserDidSince(
      Trial t, MidturnInbox inbox) {
    t.requireMethod("session/rewind");
    t.stage().write("a", "old\n");
    t.begin().run("echo new | tee a b c");
    t.finish(t.next());
    t.stage().write("c", "mine\n");
    Node rewound = t.session().call("_midturn/session/rewind").result();
    assertThat(rewound.get("prompt").texts("text")).containsExactly("start");
    assertThat(Stream.of("a", "b", "c").map(t.stage()::read))
        .containsExactly("old\n", "", "mine\n");
    t.session().ask("/redo");
    assertThat(Stream.of("a", "b", "c").map(t.stage()::read))
        .containsExactly("new\n", "new\n", "mine\n");
    assertThat(inbox.pending()).isEmpty();
  }

  private static String reason(Call refused) {
    return refused.error().get("data", "reason").text();
  }
}
