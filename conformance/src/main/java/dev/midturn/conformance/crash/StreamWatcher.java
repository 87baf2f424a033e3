package dev.midturn.conformance.crash;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.network.Subscriber;
import dev.midturn.conformance.support.Log;
import dev.midturn.conformance.support.Wait;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Follows a session's server-sent events on a thread of its own, and comes back whenever it is cut
 * off.
 */
final class StreamWatcher implements AutoCloseable {
  private final Log<Subscriber.Sent> events = new Log<>();
  private volatile boolean closed;

  StreamWatcher(Subscriber subscriber) {
    subscriber.waitAtMost(Duration.ofSeconds(1));
    Wait.inBackground("stream-watcher", () -> follow(subscriber));
  }

  /**
   * Waits for the event {@code lastId}, checks that none is missing or repeated, and gives the
   * model's text.
   */
  String textThrough(long lastId) {
    events.await("the event " + lastId, event -> event.id() == lastId);
    List<Subscriber.Sent> all = events.all();
    assertThat(all)
        .map(Subscriber.Sent::id)
        .as("the ids of a stream")
        .isEqualTo(LongStream.rangeClosed(1, all.size()).boxed().toList());
    return all.stream()
        .filter(event -> event.type().equals("msg.text.delta"))
        .map(event -> event.data().get("text").text())
        .collect(joining());
  }

  @Override
  public void close() {
    closed = true;
  }

  private void follow(Subscriber subscriber) {
    while (!closed) {
      try {
        events.add(subscriber.next());
      } catch (UncheckedIOException | AssertionError cutOff) {
        subscriber.close();
      }
    }
    subscriber.close();
  }
}
