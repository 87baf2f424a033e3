package dev.midturn.tool.process;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Tool;
import java.time.Duration;
import java.util.concurrent.Phaser;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts the questions of running commands to the user. Every front shows a question as part of a
 * call, and a job outlives its own, so its questions go through whichever call waits for a command.
 */
public final class Questions {
  private static final long RECHECK_MILLIS = 200;

  private record Call(Tool.Context context, AbortSignal withdrawal, Phaser askers) {}

  @GuardedBy("this")
  private @Nullable Call current;

  /** Closing the result withdraws an open question, which is then asked in the next call. */
  public AbortSignal.Registration askThrough(Tool.Context context) {
    Call call = new Call(context, new AbortSignal(), new Phaser(1));
    AbortSignal.Registration onAbort = context.abort().onRaise(call.withdrawal()::raise);
    setCurrent(call);
    return () -> {
      setCurrent(null);
      onAbort.close();
      call.withdrawal().raise();
      call.askers().arriveAndAwaitAdvance(); // A question must be settled before its call ends.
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
        call.askers().arriveAndDeregister();
      }
    }
    return Tool.Consent.UNANSWERED;
  }

  private synchronized void setCurrent(@Nullable Call call) {
    current = call;
    notifyAll();
  }

  private synchronized @Nullable Call join(Duration timeout, BooleanSupplier wanted) {
    long deadline = System.nanoTime() + timeout.toNanos();
    try {
      while (wanted.getAsBoolean()) {
        if (current != null && !current.withdrawal().isRaised()) {
          current.askers().register();
          return current;
        } else if (System.nanoTime() - deadline >= 0) {
          break;
        }
        wait(RECHECK_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return null;
  }
}
