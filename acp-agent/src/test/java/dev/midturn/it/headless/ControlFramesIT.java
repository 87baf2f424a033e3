package dev.midturn.it.headless;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ControlFramesIT extends BlackBox {
  private static final Node INVALID = Node.object("outcome", "rejected", "code", "invalid_input");

  @Test
  void aSteerLandsAfterTheToolResultAndEveryMethodAnswers() {
    Script script = new Script(stage);
    assertThat(script.ready().get("type").text()).isEqualTo("tansr.input.ready");
    assertThat(script.ready().get("maxLineCodeUnits").number()).isEqualTo(65_536);
    assertThat(script.call("c", "input_capabilities", Node.missing()))
        .isEqualTo(script.ready().get("capabilities"));
    Exchange first = model.next();
    script.child().writeLine(script.steer("a", "left"));
    assertThat(script.response("a").get("receipt", "state").text()).isEqualTo("accepted");

    first.usage(4, 1).think("Hm.").stream("Looking.").call(ToolUse.of("list_files"));
    Exchange second = model.next();
    assertThat(second.shape()).containsExactly("user:start", "assistant", "tool", "user:left");
    assertThat(
            script
                .call("s", "input_status", Node.object("inputId", "a", "target", script.target()))
                .get("receipt", "state")
                .text())
        .isEqualTo("consumed");
    assertThat(
            script
                .call("u", "input_status", Node.object("inputId", "b", "target", script.target()))
                .get("receipt")
                .isNull())
        .isTrue();
    second.usage(5, 3).say("Done.");

    // Stdin is still open: the run does not wait for its end.
    assertThat(script.result("completed", 0))
        .isEqualTo(
            Node.parse(
                "{\"type\":\"result\",\"reason\":\"completed\",\"exitCode\":0,\"usage\":{\"inputTokens\":9,\"outputTokens\":4}}"));
    List<Node> events =
        script.records().stream().filter(record -> record.get("seq").exists()).toList();
    assertThat(events.stream().map(event -> event.get("type").text()))
        .containsExactly(
            "session.created",
            "turn.started",
            "msg.block.start",
            "msg.thinking.delta",
            "msg.block.end",
            "msg.block.start",
            "msg.text.delta",
            "msg.block.end",
            "cost.usage.updated",
            "tool.proposed",
            "tool.started",
            "tool.completed",
            "msg.block.start",
            "msg.text.delta",
            "msg.block.end",
            "cost.usage.updated",
            "turn.completed",
            "session.ended");
    assertThat(events.stream().map(event -> (int) event.get("seq").number()))
        .containsExactlyElementsOf(IntStream.rangeClosed(1, events.size()).boxed().toList());
    assertThat(script.records("msg.text.delta").stream().map(delta -> delta.get("index").number()))
        .containsExactly(1L, 0L);
    assertThat(events.get(6).keys())
        .containsExactlyInAnyOrder(
            "type", "sessionId", "turnId", "seq", "ts", "v", "source", "index", "text");
    assertThat(events.get(6).get("turnId")).isEqualTo(script.target().get("turnId"));
  }

  @Test
  void cancelIsAPlainCancelEvenWithInputWaiting() {
    Script script = new Script(stage);
    Exchange first = model.next();
    script.child().writeLine(script.steer("a", "unheard"));

    assertThat(script.call("x", "cancel", Node.missing()))
        .isEqualTo(Node.object("outcome", "cancel_requested"));
    first.awaitHangUp();
    script.result("aborted_streaming", 2);
    assertThat(model.requests()).hasSize(1);
  }

  @Test
  void framesMayEndInCrlfSplitACharacterOrEndTheInputWithNoNewline() {
    Script script = new Script(stage);
    Exchange first = model.next();
    byte[] split =
        (script.steer("a", "crlf") + "\r\n\r\n" + script.steer("b", "日本😀") + "\n").getBytes(UTF_8);
    int insideEmoji = split.length - "\"}}}\n".length() - 2;
    script.child().write(Arrays.copyOf(split, insideEmoji));
    assertThat(script.response("a").get("outcome").text())
        .isEqualTo("accepted"); // So the first part has been read.
    script.child().write(Arrays.copyOfRange(split, insideEmoji, split.length));
    script.child().write(script.steer("c", "last").getBytes(UTF_8));
    script.child().closeInput();
    assertThat(script.response("c").get("outcome").text()).isEqualTo("accepted");

    first.say("The end of the input has not cancelled this.");
    Exchange second = model.next();
    assertThat(second.shape()).endsWith("user:crlf", "user:日本😀", "user:last");
    second.say("Done.");
    script.result("completed", 0);
    assertThat(script.records("tansr.input.response")).hasSize(3);
  }

  @Test
  void theLineLimitCountsUtf16UnitsAndBadFramesChangeNothing() {
    Script script = new Script(stage);
    Exchange first = model.next();
    String atLimit = "語".repeat(65_536 - script.steer("a", "").length());
    script.child().writeLine(script.steer("a", atLimit) + "\r");
    script.child().writeLine(script.steer("b", atLimit.substring(1) + "😀"));
    script.child().writeLine("x".repeat(1_000_000));
    script.child().write(new byte[] {'"', (byte) 0xff, '"', '\n'});
    script.child().writeLine("not json");
    script.child().writeLine("{\"v\":2,\"id\":\"version\",\"method\":\"cancel\"}");
    script.child().writeLine(Script.frame("method", "prompt", Node.object()));
    assertThat(script.call("type", "steer", Node.object("inputId", 5))).isEqualTo(INVALID);

    List<Node> responses = script.records("tansr.input.response");
    assertThat(responses.stream().map(response -> response.get("id").toString()))
        .containsExactly(
            "\"a\"", "null", "null", "null", "null", "\"version\"", "\"method\"", "\"type\"");
    assertThat(responses.subList(1, 8))
        .allMatch(response -> response.get("result").equals(INVALID));
    first.say(".");
    assertThat(model.next().shape()).containsExactly("user:start", "assistant", "user:" + atLimit);
  }

  @Test
  void framesThatRaceTheEndGetNoResponseAfterTheResult() {
    Script script = new Script(stage);
    Exchange first = model.next();
    byte[] frames =
        (Script.frame("late", "input_capabilities", Node.missing()) + "\n")
            .repeat(20)
            .getBytes(UTF_8);
    Thread writer =
        new Thread(
            () -> {
              while (script.child().handle().isAlive() && script.child().errors().isEmpty()) {
                script.child().write(frames);
              }
            });
    writer.start();
    assertThat(script.response("late").get("target")).isEqualTo(script.target());
    first.say("Done.");
    script.result("completed", 0);
  }
}
