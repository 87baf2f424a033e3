package dev.midturn.conformance.network;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A reader of server-sent events that comes back with {@code Last-Event-ID} when it is cut off. */
public final class Subscriber implements AutoCloseable {
  /** {@code id} is -1 and {@code name} empty where the line is absent. */
  public record Sent(long id, String name, Node data) {
    public String type() {
      return data.get("type").text();
    }
  }

  private final int port;
  private final String token;
  private final String path;
  private long lastId;
  private Duration timeout = Wait.TIMEOUT;
  private @Nullable RawSocket socket;

  public Subscriber(int port, String token, String path, long lastId) {
    this.port = port;
    this.token = token;
    this.path = path;
    this.lastId = lastId;
  }

  /** {@link #next} fails once a connection has been silent for {@code limit}. */
  public void waitAtMost(Duration limit) {
    timeout = limit;
  }

  public Sent next() {
    for (int tries = 0; tries < 1_000; tries++) {
      String block = connected().readThrough("\n\n");
      if (block == null) {
        close();
      } else if (!field(block, "data").isEmpty()) {
        Sent sent =
            new Sent(
                field(block, "id").isEmpty() ? -1 : Long.parseLong(field(block, "id")),
                field(block, "event"),
                Node.parse(field(block, "data")));
        lastId = sent.id() < 0 ? lastId : sent.id();
        return sent;
      }
    }
    throw new AssertionError("the stream gives no event");
  }

  /** The events up to and including the first of {@code type}. */
  @CanIgnoreReturnValue
  public List<Sent> through(String type) {
    List<Sent> events = new ArrayList<>();
    do {
      events.add(next());
    } while (!events.get(events.size() - 1).type().equals(type));
    return events;
  }

  private RawSocket connected() {
    if (socket == null) {
      // HTTP/1.0, so that the body comes without chunks.
      socket =
          new RawSocket(
              port,
              List.of(
                  "GET " + path + " HTTP/1.0",
                  "Authorization: Bearer " + token,
                  "Last-Event-ID: " + lastId),
              "");
      socket.readFor(timeout);
    }
    return socket;
  }

  private static String field(String block, String name) {
    return block
        .lines()
        .filter(line -> line.startsWith(name + ": "))
        .map(line -> line.substring(name.length() + 2))
        .collect(joining());
  }

  @Override
  public void close() {
    if (socket != null) {
      socket.close();
      socket = null;
    }
  }
}
