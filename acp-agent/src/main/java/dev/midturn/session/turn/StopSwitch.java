package dev.midturn.session.turn;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.inbox.EndReason;
import dev.midturn.port.AbortSignal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether a turn takes input, and how other threads stop it or its current step (S1, S3). */
public final class StopSwitch {
  @GuardedBy("this")
  private AbortSignal signal = new AbortSignal();

  @GuardedBy("this")
  private @Nullable EndReason stopped;

  private volatile boolean inTools;
  private volatile boolean open = true;

  /** A turn is open until it is cancelled or finds nothing left to deliver. */
  boolean isOpen() {
    return open;
  }

  /** Called in the session's order, with the change to the store that closes the turn. */
  void closeAdmission() {
    open = false;
  }

  /** The signal for the step in progress. */
  synchronized AbortSignal signal() {
    return signal;
  }

  void setInTools(boolean inTools) {
    this.inTools = inTools;
  }

  /** What a cancel at this moment would be called. */
  EndReason cancellation() {
    return inTools ? EndReason.ABORTED_TOOLS : EndReason.ABORTED_STREAMING;
  }

  /** Stops the turn for good, and returns the reason of whoever did so first. */
  @CanIgnoreReturnValue
  EndReason stop(EndReason reason) {
    EndReason first;
    synchronized (this) {
      first = stopped == null ? reason : stopped;
      stopped = first;
    }
    interrupt();
    return first;
  }

  void interrupt() {
    signal().raise();
  }

  synchronized Optional<EndReason> stopped() {
    return Optional.ofNullable(stopped);
  }

  /** Gets ready for the step after an interrupt. False if the turn is stopped for good. */
  synchronized boolean rearm() {
    if (stopped == null) {
      signal = new AbortSignal();
    }
    return stopped == null;
  }
}
