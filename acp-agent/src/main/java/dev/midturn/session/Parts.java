package dev.midturn.session;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.Toolbox;
import java.util.concurrent.locks.ReentrantLock;

/** The parts of one open session, as its turns and commands share them. */
record Parts(
    Sequencer order,
    EventStream events,
    QueueWatch watch,
    Inbox inbox,
    Delivery delivery,
    History history,
    Approvals approvals,
    Profile profile,
    Toolbox toolbox,
    Budgets budgets) {

  static Parts assemble(
      Store store,
      StoredSession stored,
      ModelCatalog models,
      Toolbox toolbox,
      SessionConfig config) {
    // Fair, or a fast stream of deltas would keep a steer waiting.
    ReentrantLock lock = new ReentrantLock(true);
    EventStream events = new EventStream(lock);
    QueueWatch watch = new QueueWatch(store, stored.id(), events);
    return new Parts(
        new Sequencer(lock, watch),
        events,
        watch,
        new Inbox(store, stored.id()),
        new Delivery(store, stored.id()),
        new History(store, stored, events, watch),
        new Approvals(events, config),
        new Profile(store, stored, models),
        toolbox,
        config.budgets());
  }

  void append(Entry entry) {
    order.run(() -> history.append(entry));
  }
}
