package dev.midturn.it.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Question;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest.Role;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The scripted model plans, and asks the user. */
class PlanningIT extends BlackBox {
  private static final ToolUse WRITE = ToolUse.of("write_file", "path", "f", "content", "done");
  private static final ToolUse PROPOSE = ToolUse.of("propose_plan", "plan", "1. Write f");
  private static final ToolUse ASK =
      ToolUse.of("ask_user", "question", "Which store?", "choices", List.of("SQLite", "Files"));

  @Test
  void nothingIsEditedUntilAPlanIsAcceptedAndThenTheEarlierPolicyHolds() {
    AcpSession session = session("--approve", "edits");
    session.client().holdQuestions();
    Call turn = session.prompt("/plan write f");
    Exchange step = model.next();
    assertThat(step.request().system()).contains("You are planning");

    step.call(WRITE, PROPOSE, WRITE);
    Question offer = session.client().nextQuestion();
    assertThat(offer.toolCall().toString()).contains("switch_mode", "1. Write f");
    offer.reject();
    step = model.next();
    assertThat(step.request().texts(Role.TOOL))
        .satisfiesExactly(
            result -> assertThat(result).startsWith("Denied"),
            result -> assertThat(result).contains("keep planning"),
            result -> assertThat(result).startsWith("Denied"));

    step.call(PROPOSE);
    session.client().nextQuestion();
    new MidturnInbox(session).steer("Add a test", "hold");
    step = model.next();
    assertThat(step.shape()).endsWith("tool", "user:Add a test");

    step.call(PROPOSE, WRITE);
    session.client().nextQuestion().allow();
    step = model.next();
    assertThat(step.request().last().text()).contains("editing in the workspace");
    step.say("Done");
    assertThat(turn.stopReason()).isEqualTo("end_turn");
    assertThat(stage.read("f")).isEqualTo("done");
    assertThat(session.updates("current_mode_update"))
        .map(frame -> frame.update().get("currentModeId").text())
        .containsExactly("plan", "edits");
  }

  @Test
  void theCommandGoesOnAndOffButNotPastThePolicyNone() {
    AcpSession session = session("--approve", "ask");
    assertThat(session.ask("/plan")).contains("Planning");
    assertThat(session.ask("/plan off")).contains("`ask`");

    session.configure("approval", "none").result();
    assertThat(session.ask("/plan write f")).contains("`none` denies");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aClientWithFormsGetsTheQuestionAsOne(int version) {
    Node offer = Node.object("elicitation", Node.object("form", Node.object()));
    AcpClient client = stage.connect(Midturn.acp());
    if (version == 1) {
      client.initialize("clientCapabilities", offer);
    } else {
      client.initializeV2("capabilities", offer);
    }
    client.serve(
        "elicitation/create",
        form -> {
          Node choices = form.get("requestedSchema", "properties", "choice", "enum");
          Node fields = Node.object("choice", choices.items().get(1), "other", form.get("message"));
          return Node.object("action", "accept", "content", fields);
        });
    client.newSession().prompt("start");

    model.next().call(ASK);
    Exchange step = model.next();
    assertThat(step.request().last().text()).isEqualTo("The user answered: Files\nWhich store?");

    client.serve("elicitation/create", form -> Node.object("action", "decline"));
    step.call(ASK);
    assertThat(model.next().request().last().text()).contains("picked no choice");
  }

  @Test
  void aSteerAnswersAQuestionInTheUsersOwnWords() {
    AcpSession session = session("--approve", "all");
    session.client().holdQuestions();
    session.prompt("start");
    model.next().call(ASK, WRITE);
    session.client().nextQuestion();

    new MidturnInbox(session).steer("Use Postgres");

    Exchange step = model.next();
    assertThat(step.request().texts(Role.TOOL).get(0)).contains("instead of choosing");
    assertThat(step.shape()).endsWith("user:Use Postgres");
  }

  @Test
  void aRunWithNobodyToAskEndsWithThePlan() {
    Child run = stage.spawn(Midturn.onModel(stage, "run", "-p", "/plan write f"));
    run.closeInput();
    model.next().call(ASK, PROPOSE, WRITE);

    Exchange step = model.next();
    assertThat(step.request().texts(Role.TOOL))
        .satisfiesExactly(
            result -> assertThat(result).contains("Use your judgement"),
            result -> assertThat(result).contains("as your final answer"),
            result -> assertThat(result).startsWith("Denied"));
    step.say("The plan");
    assertThat(run.awaitEnd()).isZero();
  }
}
