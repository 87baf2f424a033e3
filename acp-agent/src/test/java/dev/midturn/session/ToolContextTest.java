package dev.midturn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.when;

import dev.midturn.MockedHost;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Timing;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ToolKind;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ToolContextTest extends MockedHost {
  @Test
  void aRunningCallCanAskTheUser() throws Exception {
    Session session = newSession();
    session.setApproval(ApprovalPolicy.ASK);
    script(callsTheTool(), says("done"));
    List<Tool.Consent> answers = new ArrayList<>();
    Tool.Preview question = Tool.Preview.titled("Connect to example.org", ToolKind.FETCH);
    when(tool.prepare(any(), any()))
        .thenReturn(
            new Tool.Action(
                question,
                "",
                "",
                context -> {
                  assertThat(context.session()).isEqualTo(session.id());
                  answers.add(context.ask(question, "this host"));
                  return Tool.Output.of("connected");
                }));
    session.subscribe(
        event -> {
          if (event.body() instanceof Event.PermissionAsked asked) {
            session.answer(
                asked.row().id(),
                asked.scope().isEmpty() ? Decision.ALLOW_ONCE : Decision.ALLOW_ALWAYS);
          }
        });

    session.send("start").outcome().join();

    assertThat(answers).containsExactly(Tool.Consent.ALWAYS);
  }

  @Test
  void aSteerThatArrivesDuringTheSetUpHoldsTheCall() throws Exception {
    Session session = newSession();
    script(callsTheTool(), says("done"));
    List<String> steps = new ArrayList<>();
    Tool.Work work =
        new Tool.Work() {
          @Override
          public void setUp(Tool.Context context) {
            steps.add("set up");
            session.submit(Submission.steer("not that").withTiming(Timing.HOLD));
          }

          @Override
          public Tool.Output run(Tool.Context context) {
            steps.add("run");
            return Tool.Output.of("ran");
          }
        };
    when(tool.prepare(any(), any()))
        .thenReturn(new Tool.Action(Tool.Preview.titled("make", ToolKind.EXECUTE), "", "", work));

    session.send("start").outcome().join();

    assertThat(steps).containsExactly("set up");
  }
}
