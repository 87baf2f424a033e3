package dev.midturn.concurrent;

import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.verify;

import dev.midturn.port.AbortSignal;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** One piece of work that throws stops no other. */
@Timeout(60)
class FailingTasksTest {
  private final Runnable failing = mock(Runnable.class);
  private final Runnable other = mock(Runnable.class);

  @BeforeEach
  void failOnce() {
    doThrow(new LinkageError("expected by the test")).doNothing().when(failing).run();
  }

  @Test
  void aPeriodicTaskRunsAgain() {
    try (Ticker ticker = new Ticker("test")) {
      ticker.every(Duration.ofMillis(1), failing);
      verify(failing, timeout(30_000).atLeast(2)).run();
    }
  }

  @Test
  void anAbortSignalRunsItsOtherCallbacks() {
    AbortSignal signal = new AbortSignal();
    signal.onRaise(failing);
    signal.onRaise(other);

    signal.raise();

    verify(other).run();
  }

  @Test
  void aQueueGoesOn() {
    try (SerialQueues queues = new SerialQueues("test")) {
      queues.general().execute(failing);
      queues.general().execute(other);
      verify(other, timeout(30_000)).run();
    }
  }
}
