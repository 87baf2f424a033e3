package dev.midturn.conformance.harness;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A request that has been sent. Each accessor waits for the response. */
public record Call(Frame request, CompletableFuture<Frame> answer) {

  /** Whether the response has come, without waiting for it. */
  public boolean answered() {
    return answer.isDone() && !answer.isCompletedExceptionally();
  }

  @CanIgnoreReturnValue
  public Frame response() {
    return Wait.of("the response to " + name(), answer);
  }

  public boolean failed() {
    return response().json().get("error").exists();
  }

  @CanIgnoreReturnValue
  public Node result() {
    return part("result");
  }

  public Node error() {
    return part("error");
  }

  public long errorCode() {
    return error().get("code").number();
  }

  public String stopReason() {
    return result().get("stopReason").text();
  }

  /** From writing the request to reading the response. */
  public Duration took() {
    return Duration.ofNanos(response().nanos() - request.nanos());
  }

  private Node part(String key) {
    Node part = response().json().get(key);
    if (!part.exists()) {
      throw new AssertionError(name() + " was answered with no " + key + ": " + response().line());
    }
    return part;
  }

  private String name() {
    return request.json().get("method").text() + " #" + request.json().get("id");
  }
}
