package dev.midturn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.inbox.EndReason;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Effort;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ContentBlock;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a turn makes of a model's response and of its calls. */
class ResponsesTest {
  @TempDir Path folder;

  @Test
  void aRefusalRunsNoneOfItsCallsAndEndsTheTurn() {
    try (Rig rig = new Rig(folder)) {
      rig.session.send("start");
      rig.asked()
          .respond(
              Model.Finish.REFUSAL,
              new Message.Call("a", Tool.SHELL, "{}", null),
              new Message.Call("b", Tool.SHELL, "{}", null));
      assertThat(rig.ended().reason()).isEqualTo(EndReason.REFUSAL);
      assertThat(rig.commandsRun).isEmpty();
      rig.session.send("again");
      assertThat(rig.asked().shape())
          .containsExactly("start", "assistant", "tool", "tool", "again");
    }
  }

  @Test
  void theThoughtsOfABrokenAttemptAreNotStored() {
    try (Rig rig = new Rig(folder)) {
      rig.session.send("start");
      Model.Listener listener = rig.asked().listener();
      listener.thought("broken");
      listener.retrying("again");
      listener.thought("second");
      rig.session.cancel();
      rig.ended();
      List<Event.Body> stored = new ArrayList<>();
      rig.host.replay(rig.session.id(), event -> stored.add(event.body()));
      assertThat(stored)
          .filteredOn(Event.ThoughtDelta.class::isInstance)
          .map(body -> ((Event.ThoughtDelta) body).text())
          .containsExactly("second");
    }
  }

  @Test
  void aToolsImagesReachTheModel() {
    ContentBlock.Image image = new ContentBlock.Image("QUJD", "image/png", null);
    try (Rig rig = new Rig(folder)) {
      rig.toolOutput = Tool.Output.of("a chart").withImages(List.of(image));
      rig.session.send("start");
      rig.asked().call("look", "{}");
      assertThat(rig.asked().request().messages())
          .endsWith(new Message.Result("c1", "a chart", false, List.of(image)));
    }
  }

  @ParameterizedTest
  @CsvSource({"ASK,true,true", "EDITS,true,true", "NONE,false,true", "ALL,false,false"})
  void aReadThatExposesSecretsNeedsConsent(ApprovalPolicy policy, boolean asks, boolean denied) {
    try (Rig rig = new Rig(folder)) {
      rig.session.setApproval(policy);
      rig.session.subscribe(
          event -> {
            if (event.body() instanceof Event.PermissionAsked asked) {
              rig.session.answer(asked.row().id(), Decision.DENY);
            }
          });
      rig.session.send("start");
      rig.asked().call("look", "{\"secret\":1}");
      assertThat(((Message.Result) rig.asked().request().messages().get(2)).failed())
          .isEqualTo(denied);
      assertThat(
              rig.events.stream().anyMatch(event -> event.body() instanceof Event.PermissionAsked))
          .isEqualTo(asks);
    }
  }

  @Test
  void theChosenEffortGoesWithEachRequestAndOutlivesARestart() {
    Rig first = new Rig(folder);
    first.session.prefer(it -> it.withEffort(Effort.HIGH));
    first.crash();
    try (Rig rig =
        new Rig(folder, first.session.id(), SessionConfig.DEFAULT, UnaryOperator.identity())) {
      rig.session.send("start");
      Model.Request request = rig.asked().request();
      assertThat(request.effort()).isEqualTo(Effort.HIGH);
      assertThat(request.cacheKey()).isEqualTo(rig.session.id().value());
    }
  }
}
