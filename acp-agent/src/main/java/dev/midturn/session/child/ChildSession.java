package dev.midturn.session.child;

import dev.midturn.history.Spending;
import dev.midturn.inbox.Child;
import dev.midturn.inbox.Submission;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The open session of a child, as its parent needs it. A parent never waits for a child's lock
 * while it holds its own, nor a child for its parent's, so a tree cannot deadlock.
 */
public interface ChildSession {
  /** Opens the stored sessions of a parent's children. */
  @FunctionalInterface
  interface Opener {
    /** With no {@code assignment}, it is opened only to settle what a killed process has left. */
    ChildSession open(Child child, @Nullable Assignment assignment);
  }

  /** Starts its one turn. {@code observer} hears each event, under the child's lock. */
  CompletableFuture<Outcome> run(Consumer<Event> observer);

  void submit(Submission submission);

  /** What it has used so far. */
  Spending spending();

  /** Has it look at its queue, to which a copy of a steer may have been added. */
  void refresh();

  /** Stops it without taking its lock. */
  void abort();

  /** Completes when it has been given up. */
  CompletableFuture<Void> close();
}
