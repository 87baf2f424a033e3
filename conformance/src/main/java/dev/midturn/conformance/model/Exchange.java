package dev.midturn.conformance.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.sun.net.httpserver.HttpExchange;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A model request that waits for its scripted response. Writing to an agent that has hung up does
 * nothing. One thread at a time may answer.
 */
public final class Exchange {
  private final HttpExchange http;
  private final WireFormat format;
  private final ModelRequest request;
  private final long arrivedNanos;
  private final Supplier<String> callIds;
  private long inputTokens = 10;
  private long outputTokens = 5;
  private boolean started;
  private boolean hungUp;

  Exchange(
      HttpExchange http,
      WireFormat format,
      ModelRequest request,
      long arrivedNanos,
      Supplier<String> callIds) {
    this.http = http;
    this.format = format;
    this.request = request;
    this.arrivedNanos = arrivedNanos;
    this.callIds = callIds;
  }

  public ModelRequest request() {
    return request;
  }

  /** Short for {@code request().shape()}. */
  public List<String> shape() {
    return request.shape();
  }

  /** When the whole request had been read, by {@link System#nanoTime}. */
  public long arrivedNanos() {
    return arrivedNanos;
  }

  /** Sets the token counts that the response will report. */
  @CanIgnoreReturnValue
  public Exchange usage(long input, long output) {
    inputTokens = input;
    outputTokens = output;
    return this;
  }

  /** Streams reasoning and leaves the response open. */
  @CanIgnoreReturnValue
  public Exchange think(String text) {
    write(format.thought(text));
    return this;
  }

  /** Streams text and leaves the response open. */
  @CanIgnoreReturnValue
  public Exchange stream(String text) {
    return stream(text, 1);
  }

  /** Streams a call's arguments in pieces, and leaves the response open. */
  @CanIgnoreReturnValue
  public Exchange streamCall(String tool, String... pieces) {
    write(format.callInPieces(callIds.get(), tool, List.of(pieces)));
    return this;
  }

  /** Streams the same delta many times at once, so that the server is not what limits the rate. */
  @CanIgnoreReturnValue
  public Exchange stream(String text, int times) {
    write(format.texts(text, times));
    return this;
  }

  /** Ends the response with text and no tool call. */
  public void say(String text) {
    finish(format.text(text));
  }

  /** Ends the response with a batch of tool calls. */
  public void call(ToolUse... uses) {
    finish(Stream.of(uses).map(use -> format.call(callIds.get(), use)).collect(joining()));
  }

  /** Ends the response with one call of the agent's shell tool. */
  public void run(String command) {
    call(shell(command));
  }

  /** A call of the agent's shell tool, whatever it is named. */
  public ToolUse shell(String command) {
    return request.shell(command);
  }

  /** Asks the agent to try again later, with status 429. */
  public void throttle(Duration retryAfter) {
    http.getResponseHeaders().set("Retry-After", Long.toString(retryAfter.toSeconds()));
    fail(429, "slow down");
  }

  /** Answers with an HTTP error. */
  public void fail(int status, String message) {
    Node error = Node.object("type", "invalid_request_error", "message", message);
    ScriptedModel.reply(http, status, Node.object("type", "error", "error", error));
  }

  /** Waits for the agent to close the connection, which only a failing write can show. */
  public void awaitHangUp() {
    Wait.until(
        "the agent to close its model connection",
        () -> {
          write("\n");
          return hungUp;
        });
  }

  private void finish(String events) {
    write(events + format.end(inputTokens, outputTokens));
    http.close();
  }

  private void write(String events) {
    try {
      OutputStream body = http.getResponseBody();
      if (!started) {
        started = true;
        http.getResponseHeaders().set("Content-Type", format.contentType());
        http.sendResponseHeaders(200, 0);
        body.write(format.start(inputTokens).getBytes(UTF_8));
      }
      body.write(events.getBytes(UTF_8));
      body.flush();
    } catch (IOException e) {
      hungUp = true;
    }
  }
}
