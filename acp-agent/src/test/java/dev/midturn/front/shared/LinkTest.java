package dev.midturn.front.shared;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.concurrent.Daemons;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class LinkTest {
  private final List<String> arrived = new CopyOnWriteArrayList<>();
  private final Link sender = new Link(frame -> {});
  private final Link receiver = new Link(arrived::add);

  /** One direction of a socket, whose messages wait until the test passes them on. */
  private static final class Wire implements Link.Socket {
    final ConcurrentLinkedQueue<String> messages = new ConcurrentLinkedQueue<>();
    volatile boolean dropped;

    @Override
    public void send(String message) {
      messages.add(message);
    }

    @Override
    public void drop() {
      dropped = true;
    }
  }

  @AfterEach
  void close() {
    sender.close();
    receiver.close();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void framesOfAnySizeArriveOnceAndInOrderThroughCuts(long seed) {
    Random random = new Random(seed);
    List<String> frames =
        IntStream.range(0, 1_500)
            .mapToObj(
                i ->
                    i % 500 == 0
                        ? ""
                        : i + "😀".repeat(i % 300 == 7 ? 700_000 : random.nextInt(50)))
            .toList();
    Daemons.start("sender", () -> frames.forEach(sender::send));

    while (arrived.size() < frames.size()) {
      Wire out = new Wire();
      Wire back = new Wire();
      sender.attach(out);
      receiver.attach(back);
      for (int steps = random.nextInt(60); steps > 0; steps--) {
        // Through UTF-8, which would spoil half a surrogate pair.
        Optional.ofNullable(out.messages.poll())
            .ifPresent(it -> receiver.receive(back, new String(it.getBytes(UTF_8), UTF_8)));
        Optional.ofNullable(back.messages.poll()).ifPresent(it -> sender.receive(out, it));
      }
      assertThat(out.dropped || back.dropped).isFalse();
    }

    assertThat(arrived).isEqualTo(frames);
  }

  @Test
  void aSocketIsDroppedAfterFiveSilentBeatsAndNotBefore() {
    Wire socket = new Wire();
    sender.attach(socket);
    IntStream.range(0, 4).forEach(i -> sender.beat());
    sender.receive(socket, "0a");
    IntStream.range(0, 4).forEach(i -> sender.beat());
    assertThat(socket.dropped).isFalse();

    sender.beat();

    assertThat(socket.dropped).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "", "2.skips a part", "1a", "99999999999999999999.x"})
  void aMessageThatMakesNoSenseEndsItsSocket(String message) {
    Wire socket = new Wire();
    receiver.attach(socket);

    receiver.receive(socket, message);

    assertThat(socket.dropped).isTrue();
  }
}
