package dev.midturn.conformance.kit;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A session that is driven by prompts alone, in either version of ACP. The model answers by itself,
 * except where a scenario has asked to. Agents wrap what users say, so messages are known by marks.
 */
final class PromptTrial {
  private final Stage stage;
  private final Launcher launcher;
  private final boolean v2;

  private AcpSession session;
  private int marks;
  private @Nullable Call opening;

  PromptTrial(Stage stage, Launcher launcher, boolean v2) {
    this.stage = stage;
    this.launcher = launcher;
    this.v2 = v2;
    stage.model().agree();
    stage.model().answerSideRequests();
    session = connect().newSession();
  }

  Stage stage() {
    return stage;
  }

  AcpSession session() {
    return session;
  }

  /** A text that no other message holds. */
  String mark() {
    return "mark" + ++marks + "x";
  }

  /** Sends {@code mark} as a prompt; in version 2, with a key that goes with it. */
  @CanIgnoreReturnValue
  Call send(String mark) {
    return v2 ? session.prompt(mark, keyOf(mark)) : session.prompt(mark);
  }

  static String keyOf(String mark) {
    return "key-" + Integer.toHexString(mark.hashCode());
  }

  /** As {@link #send}, and returns when the agent has read it, though it may hold it. */
  @CanIgnoreReturnValue
  Call hold(String mark) {
    Call call = send(mark);
    catchUp();
    return call;
  }

  /** A held prompt has no receipt, so this waits for the answer to a harmless request behind it. */
  void catchUp() {
    session
        .call("session/set_config_option", "configId", "none", "type", "id", "value", "none")
        .response();
  }

  /** Opens a turn, and returns its first model request unanswered. */
  @CanIgnoreReturnValue
  Exchange begin() {
    String mark = mark();
    Supplier<Exchange> first = expect(mark);
    opening = send(mark);
    return first.get();
  }

  /** The prompt that {@link #begin} last sent. */
  Call opening() {
    return requireNonNull(opening);
  }

  /** Leaves the first request with {@code mark} unanswered, unless it is made on the side. */
  Supplier<Exchange> expect(String mark) {
    return stage.model().hold(it -> !it.tools().isEmpty() && it.allText().contains(mark));
  }

  /** Waits until the work that a prompt led to is over, or the prompt has failed. */
  void awaitEnd(Call prompt) {
    if (!prompt.failed() && v2) {
      session.awaitIdle(session.awaitEcho(prompt));
    }
  }

  /** Runs one more turn, whose request shows all that is in history. */
  ModelRequest probe() {
    Exchange exchange = begin();
    exchange.say("ok");
    awaitEnd(opening());
    return exchange.request();
  }

  static long times(ModelRequest history, String mark) {
    return Pattern.compile(mark).matcher(history.allText()).results().count();
  }

  /** Kills the agent with SIGKILL, starts it again and opens the session with its history. */
  @CanIgnoreReturnValue
  Call crash() {
    stage.crash();
    AcpClient client = connect();
    Call opened = client.replay(session.id());
    opened.response();
    session = client.session(session.id());
    return opened;
  }

  private AcpClient connect() {
    AcpClient client = stage.connect(launcher);
    return v2 ? client.initializeV2() : client.initialize();
  }
}
