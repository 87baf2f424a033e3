package dev.midturn.conformance.harness;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.support.Node;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One session as its client sees it. */
public record AcpSession(AcpClient client, String id) {
  /** Sends a request with this session's id and more parameters, as names and values in turn. */
  public Call call(String method, @Nullable Object... params) {
    return client.request(method, Node.object("sessionId", id).with(params));
  }

  @CanIgnoreReturnValue
  public Call prompt(String text) {
    return call("session/prompt", "prompt", Blocks.text(text));
  }

  /** A prompt of version 2 with an idempotency key. */
  @CanIgnoreReturnValue
  public Call prompt(String text, String key) {
    return call("session/prompt", "prompt", Blocks.text(text), "idempotencyKey", key);
  }

  /** Waits for the echo of the message that a prompt of version 2 was answered with. */
  public Frame awaitEcho(Call prompt) {
    Node message = prompt.result().get("messageId");
    return client
        .frames()
        .await(
            "the echo of " + message,
            frame ->
                isUpdate(frame, "user_message", "user_message_chunk")
                    && frame.update().get("messageId").equals(message));
  }

  /** Waits for the first update after {@code earlier} that reports version 2's idle state. */
  @CanIgnoreReturnValue
  public Frame awaitIdle(Frame earlier) {
    return client
        .frames()
        .await(
            "the idle state",
            earlier.index(),
            frame -> isUpdate(frame, "state_update") && frame.update().get("state").is("idle"));
  }

  /** Sends a prompt, waits for its result, and gives what the agent said in between. */
  @CanIgnoreReturnValue
  public String ask(String text) {
    Call call = prompt(text);
    call.result();
    return saidDuring(call);
  }

  public void cancel() {
    client.notify("session/cancel", Node.object("sessionId", id));
  }

  @CanIgnoreReturnValue
  public Call configure(String option, String value) {
    return call("session/set_config_option", "configId", option, "value", value);
  }

  /** The updates of the given kinds so far. */
  public List<Frame> updates(String... kinds) {
    return client.frames().all().stream().filter(frame -> isUpdate(frame, kinds)).toList();
  }

  /** Waits for an update of {@code kind} whose JSON holds {@code fragment}. */
  @CanIgnoreReturnValue
  public Frame awaitUpdate(String kind, String fragment) {
    return client
        .frames()
        .await(
            "a " + kind + " with " + fragment,
            frame -> isUpdate(frame, kind) && frame.update().toString().contains(fragment));
  }

  /** Waits until a child of this session has been announced under {@code title}. */
  public AcpSession child(String title) {
    Frame announced = awaitUpdate("subagent_update", "\"title\":\"" + title + "\"");
    return client.session(announced.update().get("sessionId").text());
  }

  /** The text of each {@code user_message_chunk} so far. */
  public List<String> echoes() {
    return updates("user_message_chunk").stream().map(AcpSession::text).toList();
  }

  /** All agent message text so far, which includes notices to the user. */
  public String said() {
    return updates("agent_message_chunk").stream().map(AcpSession::text).collect(joining());
  }

  /** The agent message text between a request and its response. */
  public String saidDuring(Call call) {
    int end = call.response().index();
    return updates("agent_message_chunk").stream()
        .filter(frame -> frame.index() > call.request().index() && frame.index() < end)
        .map(AcpSession::text)
        .collect(joining());
  }

  private boolean isUpdate(Frame frame, String... kinds) {
    return frame.is("session/update")
        && frame.params().get("sessionId").is(id)
        && Stream.of(kinds).anyMatch(frame.update().get("sessionUpdate")::is);
  }

  private static String text(Frame chunk) {
    return chunk.update().get("content", "text").textOr("");
  }
}
