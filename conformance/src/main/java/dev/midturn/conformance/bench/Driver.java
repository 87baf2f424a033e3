package dev.midturn.conformance.bench;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.harness.Child;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** A running agent in its own protocol. Times are those of {@link System#nanoTime}. */
interface Driver {
  Child process();

  /** When the handshake was answered, if the protocol has one. */
  OptionalLong initialized();

  void prompt(String text);

  /** Steers the running turn, and gives the time to its acknowledgement. */
  Duration steer(String text);

  /** Waits for the turn to end, and gives the time at which it did. */
  @CanIgnoreReturnValue
  long awaitTurn();

  /** When each streamed delta that holds {@code token} was read, once for each time it does. */
  List<Long> relayed(String token);

  static Stream<Long> oncePer(String token, String delta, long nanos) {
    return Collections.nCopies(delta.split(token, -1).length - 1, nanos).stream();
  }
}
