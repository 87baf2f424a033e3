package dev.midturn.session.child;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.Jobs;
import dev.midturn.port.ToolException;
import dev.midturn.session.Subscription;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/** What a root and all of its descendants have between them. */
public final class Tree {
  private static final int MAX_RUNNING = 8;
  private static final int MAX_DEPTH = 2;

  /** Carries news between the agents, so that none takes another's lock while it holds its own. */
  private final Executor courier = Daemons.serial("children");

  private final Semaphore room = new Semaphore(MAX_RUNNING);
  private final Set<Jobs> jobs = new CopyOnWriteArraySet<>();

  /** Counts an agent's {@code own} jobs among the tree's, until the result is closed. */
  public Subscription include(Jobs own) {
    jobs.add(own);
    return () -> jobs.remove(own);
  }

  /** The background commands of all agents, any of which may be changing files. */
  public Jobs jobs() {
    return new Jobs() {
      @Override
      public List<Job> list() {
        return jobs.stream().flatMap(own -> own.list().stream()).toList();
      }
    };
  }

  Executor courier() {
    return courier;
  }

  /** Makes room for a child that is {@code depth} levels below the root (C1). */
  void admit(int depth) throws ToolException {
    if (depth > MAX_DEPTH) {
      throw new ToolException(
          "Agents go only " + MAX_DEPTH + " levels deep, so you can start none. Do this yourself.");
    } else if (!room.tryAcquire()) {
      throw new ToolException(
          MAX_RUNNING + " agents are working already. Wait for one to end, or do this yourself.");
    }
  }

  void leave() {
    room.release();
  }
}
