package dev.midturn.tool.process;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Tool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts the questions of running commands to the user. Every front shows a question as part of a
 * call, and a job outlives its own, so its questions go through whichever call waits for a command.
 * A question that comes from a call's own thread goes through that call.
 */
public final class Questions {
  /** Nothing announces that an answer is no longer wanted, so that is checked this often. */
  private static final long RECHECK_MILLIS = 100;

  /** {@code open} says of each open question whether its answer is still wanted. */
  private record Call(
      Thread thread, Tool.Context context, AbortSignal withdrawal, List<BooleanSupplier> open) {}

  @GuardedBy("this")
  private final List<Call> calls = new ArrayList<>();

  /**
   * Closing the result waits for the answer to an open question. If the call is cancelled or has
   * {@code yielded} to a steer, the question is withdrawn instead, and asked in the next call.
   */
  public synchronized AbortSignal.Registration askThrough(
      Tool.Context context, AbortSignal yielded) {
    Call call =
        new Call(Thread.currentThread(), context, new AbortSignal(), new CopyOnWriteArrayList<>());
    AbortSignal.Registration onAbort = context.abort().onRaise(call.withdrawal()::raise);
    AbortSignal.Registration onSteer = yielded.onRaise(call.withdrawal()::raise);
    calls.add(call);
    notifyAll();
    return () -> {
      try (onAbort;
          onSteer) {
        await(() -> call.open().stream().noneMatch(BooleanSupplier::getAsBoolean));
        leave(call);
        call.withdrawal().raise();
        await(call.open()::isEmpty); // A question must be settled before its call ends.
      }
    };
  }

  /** Asks through the call that is running now, if there is one. */
  public Tool.Consent ask(Tool.Preview question, String scope) {
    return ask(question, scope, Duration.ZERO, () -> true);
  }

  /** Waits up to {@code timeout} for a call to ask through, as long as the answer is wanted. */
  public Tool.Consent ask(
      Tool.Preview question, String scope, Duration timeout, BooleanSupplier wanted) {
    for (Call call = join(timeout, wanted); call != null; call = join(timeout, wanted)) {
      try {
        return call.context().ask(question, scope, call.withdrawal());
      } catch (AbortSignal.Aborted e) {
        call.withdrawal().raise();
      } finally {
        settled(call, wanted);
      }
    }
    return Tool.Consent.UNANSWERED;
  }

  private synchronized @Nullable Call join(Duration timeout, BooleanSupplier wanted) {
    long deadline = System.nanoTime() + timeout.toNanos();
    await(() -> usable() != null || !wanted.getAsBoolean() || System.nanoTime() - deadline >= 0);
    Call call = wanted.getAsBoolean() ? usable() : null;
    if (call != null) {
      call.open().add(wanted);
    }
    return call;
  }

  private synchronized @Nullable Call usable() {
    List<Call> own =
        calls.stream().filter(it -> it.thread().equals(Thread.currentThread())).toList();
    return (own.isEmpty() ? calls : own)
        .stream().filter(it -> !it.withdrawal().isRaised()).findFirst().orElse(null);
  }

  private synchronized void settled(Call call, BooleanSupplier wanted) {
    call.open().remove(wanted);
    notifyAll();
  }

  private synchronized void leave(Call call) {
    calls.remove(call);
  }

  private synchronized void await(BooleanSupplier condition) {
    try {
      while (!condition.getAsBoolean()) {
        wait(RECHECK_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
