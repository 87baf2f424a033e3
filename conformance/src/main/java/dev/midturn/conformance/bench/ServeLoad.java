package dev.midturn.conformance.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.network.Served;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * {@code midturn serve} with 200 sessions under {@code /v2}. Once all of their responses have
 * begun, each for five seconds streams ten deltas a second to a subscriber, and is steered once a
 * second at a seeded moment.
 */
final class ServeLoad {
  private static final int SESSIONS = 200;
  private static final int SECONDS = 5;
  private static final int DELTAS_PER_SECOND = 10;
  private static final String DELTA = "tok~";

  private record Running(
      String name, String path, Node target, Exchange response, Future<?> relayed) {}

  private final Stage stage;
  private final Samples samples;

  private final Child server;
  private final V2Client client;

  ServeLoad(Stage stage, Samples samples) {
    this.stage = stage;
    this.samples = samples;
    Served served = new Served(stage);
    server = served.process;
    client = new V2Client("http://127.0.0.1:" + served.port, served.token());
  }

  void measure() {
    List<Running> sessions =
        IntStream.range(0, SESSIONS).mapToObj(i -> open("session " + i)).toList();
    streamAndSteer(sessions);
    sessions.forEach(it -> Wait.of("every delta of " + it.name(), it.relayed()));
    samples.addMemory(Quantity.SERVE_MEMORY, server);

    int lost = 0;
    for (Running session : sessions) {
      session.response().say("ok");
      Exchange next = stage.model().next();
      String[] steers =
          IntStream.range(0, SECONDS)
              .mapToObj(second -> steerText(session, second))
              .toArray(String[]::new);
      List<String> delivered = next.request().delivered(steers);
      assertThat(delivered).doesNotHaveDuplicates();
      lost += steers.length - delivered.size();
      next.say("done");
    }
    samples.add(Quantity.SERVE_LOST, lost);
  }

  private Running open(String name) {
    String path = "/" + client.post("", Node.object("prompt", name)).get("sessionId").text();
    Exchange response = stage.model().next().stream("begun ");
    Future<?> relayed = client.awaitEvents(path + "/events", DELTA, SECONDS * DELTAS_PER_SECOND);
    return new Running(
        name, path, client.get(path + "/input-capabilities").get("target"), response, relayed);
  }

  private void streamAndSteer(List<Running> sessions) {
    ScheduledExecutorService streamer = Executors.newSingleThreadScheduledExecutor();
    ScheduledExecutorService steerers = Executors.newScheduledThreadPool(SESSIONS / 4);
    try {
      // Far enough ahead that setting all this up is over before the first steer is timed.
      long start = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(500);
      Random random = new Random(1);
      List<Future<?>> work = new ArrayList<>();
      for (Running session : sessions) {
        int phase = random.nextInt(1000 / DELTAS_PER_SECOND);
        for (int at = phase; at < SECONDS * 1000; at += 1000 / DELTAS_PER_SECOND) {
          work.add(schedule(streamer, start, at, () -> session.response().stream(DELTA)));
        }
        for (int second = 0; second < SECONDS; second++) {
          String text = steerText(session, second);
          work.add(
              schedule(
                  steerers,
                  start,
                  second * 1000 + random.nextInt(1000),
                  () -> steer(session, text)));
        }
      }
      work.forEach(task -> Wait.of("streaming and steering", task));
    } finally {
      streamer.shutdownNow();
      steerers.shutdownNow();
    }
  }

  private static Future<?> schedule(
      ScheduledExecutorService threads, long startNanos, int millis, Runnable task) {
    return threads.schedule(
        task,
        startNanos + TimeUnit.MILLISECONDS.toNanos(millis) - System.nanoTime(),
        TimeUnit.NANOSECONDS);
  }

  private void steer(Running session, String text) {
    Node input =
        Node.object(
            "inputId", text, "target", session.target(), "content", Node.object("text", text));
    long sent = System.nanoTime();
    client.post(session.path() + "/inputs", input);
    samples.addSpan(Quantity.SERVE_ACKNOWLEDGE, sent, System.nanoTime());
  }

  private static String steerText(Running session, int second) {
    return session.name() + " steer " + second;
  }
}
