package dev.midturn.session.state;

import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.journal.Journal;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.Toolbox;
import dev.midturn.session.Budgets;
import dev.midturn.session.SessionConfig;
import java.time.Clock;
import java.util.concurrent.locks.ReentrantLock;

/** All that one open session consists of, as its turns and commands share it. */
public record SessionState(
    Clock clock,
    Sequencer order,
    Journal journal,
    QueueWatch watch,
    Inbox inbox,
    Delivery delivery,
    History history,
    Approvals approvals,
    SessionSettings settings,
    Toolbox toolbox,
    FileChanges files,
    Budgets budgets) {
  public static SessionState assemble(
      Store store,
      StoredSession stored,
      ModelCatalog models,
      Toolbox toolbox,
      Checkpoints checkpoints,
      SessionConfig config,
      Clock clock) {
    // Fair, or a fast stream of deltas would keep a steer waiting.
    ReentrantLock lock = new ReentrantLock(true);
    Journal journal = new Journal(store, stored.id(), lock, clock);
    QueueWatch watch = new QueueWatch(store, stored.id(), journal);
    History history = new History(stored, journal, watch);
    Sequencer order = new Sequencer(lock, watch);
    return new SessionState(
        clock,
        order,
        journal,
        watch,
        new Inbox(store, stored.id()),
        new Delivery(store, stored.id(), history),
        history,
        new Approvals(journal, toolbox, config),
        new SessionSettings(store, stored, models),
        toolbox,
        new FileChanges(checkpoints, journal, order),
        config.budgets());
  }
}
