package dev.midturn.it.acp;

import static dev.midturn.it.Errors.assertInvalid;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Listing, resuming, closing, deleting and configuring sessions. */
class SessionMethodsIT extends BlackBox {
  @Test
  void listIsPagedTitledAndFilteredByFolder() {
    model.agree();
    AcpClient client = agent();
    assertThat(client.offer().get("agentCapabilities", "sessionCapabilities").keys())
        .contains("list", "resume", "close", "delete");
    Map<String, String> titles = new HashMap<>();
    for (int i = 0; i < 110; i++) {
      AcpSession session = client.newSession();
      session.ask("task " + i);
      session.call("session/close").result();
      titles.put(session.id(), "task " + i);
    }
    client.newSession("cwd", stage.folder("elsewhere")).ask("another project");

    List<Node> listed = new ArrayList<>();
    int pages = 0;
    Node cursor = Node.missing();
    do {
      Node page =
          client
              .request("session/list", Node.object("cwd", stage.workspace(), "cursor", cursor))
              .result();
      listed.addAll(page.get("sessions").items());
      cursor = page.get("nextCursor");
      pages++;
    } while (cursor.isText());

    assertThat(pages).isGreaterThan(1);
    assertThat(
            listed.stream()
                .collect(
                    Collectors.toMap(
                        each -> each.get("sessionId").text(), each -> each.get("title").text())))
        .isEqualTo(titles);
    assertInvalid(client.request("session/list", Node.object("cursor", "nonsense")), "cursor");
  }

  @Test
  void closeCancelsAndFreesTheSessionAndResumeDoesNotReplay() {
    AcpSession session = session();
    Call turn = session.prompt("start");
    model.next();
    new MidturnInbox(session).steer("S1");

    session.call("session/close").result();
    assertThat(turn.stopReason()).isEqualTo("cancelled");
    assertThat(session.prompt("closed").errorCode()).isEqualTo(-32002);

    AcpClient other = agent();
    other.request("session/resume", other.place().with("sessionId", session.id())).result();
    AcpSession resumed = other.session(session.id());
    assertThat(resumed.echoes()).isEmpty();
    resumed.prompt("/queue resume");
    assertThat(model.next().request().delivered("start", "S1")).containsExactly("start", "S1");
  }

  @Test
  void deleteEndsTheTurnRemovesTheSessionAndCanBeRepeated() {
    AcpSession session = session();
    AcpClient client = session.client();
    Call turn = session.prompt("start");
    model.next();

    session.call("session/delete").result();
    session.call("session/delete").result();

    assertThat(turn.stopReason()).isEqualTo("cancelled");
    assertThat(client.request("session/list", Node.object()).result().get("sessions").items())
        .isEmpty();
    assertThat(
            client
                .request("session/load", client.place().with("sessionId", session.id()))
                .errorCode())
        .isEqualTo(-32002);
  }

  @Test
  void queueModesAreStoredAndHaveLabelsThatStandAlone() {
    AcpSession session = session();
    Node options = session.configure("steeringMode", "one-at-a-time").result();
    assertThat(option(options, "steeringMode").get("options").texts("name"))
        .hasSize(2)
        .allMatch(label -> label.matches("(?i).*steer.*"));
    assertThat(option(options, "followUpMode").get("options").texts("name"))
        .hasSize(2)
        .allMatch(label -> label.matches("(?i).*follow.*"));
    assertInvalid(session.configure("steeringMode", "sometimes"), "value");
    assertInvalid(session.configure("colour", "red"), "configId");
    stage.crash();

    AcpClient client = agent();
    Node loaded =
        client.request("session/load", client.place().with("sessionId", session.id())).result();
    assertThat(option(loaded, "steeringMode").get("currentValue").text())
        .isEqualTo("one-at-a-time");
  }

  @Test
  void theModelAndTheApprovalPolicyAreOptions() {
    configure("[openai/other]\nbase-url = " + model.url() + "\n");
    AcpSession session = session();
    session.client().holdQuestions();
    session.configure("model", "openai/other").result();
    session.configure("approval", "all").result();

    session.prompt("start");
    Exchange first = model.next();
    assertThat(first.request().body().get("model").text()).isEqualTo("other");
    first.run("echo x >> f");
    Exchange second = model.next();
    session.configure("approval", "none").result();
    second.run("echo y >> f");
    model.next();

    assertThat(stage.read("f")).isEqualTo("x\n");
    assertThat(session.client().questionsHeld()).isZero();
  }

  @Test
  void withNoModelANewSessionNeedsSetupWhichATerminalClientIsOffered() {
    Launcher bare = on -> on.spawn(Midturn.command("acp"));
    assertThat(stage.connect(bare).initialize().offer().get("authMethods").items())
        .noneMatch(method -> method.get("type").is("terminal"));
    AcpClient client =
        stage
            .connect(bare)
            .initialize("clientCapabilities", Node.object("auth", Node.object("terminal", true)));
    assertThat(client.offer().get("authMethods").items())
        .anyMatch(
            method ->
                method.get("type").is("terminal") && method.get("args").is(List.of("--setup")));

    Call refused = client.request("session/new", client.place());
    assertThat(refused.errorCode()).isEqualTo(-32000);
    assertThat(refused.error().get("message").text()).contains("midturn setup");

    configure("model = openai/scripted\nbase-url = " + model.url() + "\n");
    client.newSession().prompt("after setup, with no restart");
    assertThat(model.next().shape()).containsExactly("user:after setup, with no restart");
  }

  private static Node option(Node result, String id) {
    return result.get("configOptions").items().stream()
        .filter(option -> option.get("id").is(id))
        .findFirst()
        .orElseThrow();
  }
}
