package dev.midturn.session.child;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Child;
import dev.midturn.inbox.ChildTable.Stage;
import dev.midturn.inbox.Preferences;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.inbox.Tables;
import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ChildAgent;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.ChildStatus;
import dev.midturn.session.Event;
import dev.midturn.session.state.History;
import dev.midturn.session.state.Sequencer;
import dev.midturn.session.state.SessionSettings;
import dev.midturn.session.turn.Delegation;
import dev.midturn.session.turn.Meter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The children of one session.
 *
 * <p>The store says how far each has got. A child is {@code WORKING} before its turn opens, {@code
 * ENDED} once its session is closed, and {@code REPORTED} in the one that puts its report into the
 * parent's history. So after a kill each is reported once (C2, C5).
 */
public final class Children {
  private final Store store;
  private final StoredSession parent;
  private final Sequencer order;
  private final Journal journal;
  private final History history;
  private final SessionSettings settings;
  private final Tree tree;
  private final int depth;
  private final ChildSession.Opener opener;
  private final Reports reports;

  /** Changed in the session's order. */
  private final List<RunningChild> running = new CopyOnWriteArrayList<>();

  private final AtomicBoolean statusIsDue = new AtomicBoolean();

  /** Saves a query before each request of a session that has no children. */
  private volatile boolean mayHaveReports;

  /** {@code depth} is how far the parent is below its root. */
  public Children(
      Store store,
      StoredSession parent,
      Sequencer order,
      Journal journal,
      History history,
      SessionSettings settings,
      Tree tree,
      int depth,
      ChildSession.Opener opener) {
    this.store = store;
    this.parent = parent;
    this.order = order;
    this.journal = journal;
    this.history = history;
    this.settings = settings;
    this.tree = tree;
    this.depth = depth;
    this.opener = opener;
    this.reports = new Reports(store);
    journal.observe(this::observe);
  }

  /** These children, for a turn whose requests {@code meter} counts. */
  public Delegation of(Meter meter) {
    return new Delegation() {
      @Override
      public ChildAgent start(ChildAgent.Task task, ToolCallId row, AbortSignal abort)
          throws ToolException {
        return Children.this.start(
            new Assignment(task, meter, Integer.MAX_VALUE, null, null), row, abort);
      }

      @Override
      public boolean deliverReports() {
        return Children.this.deliverReports();
      }

      @Override
      public void stopAll() {
        Children.this.stopAll();
      }
    };
  }

  /** Starts a child, for the call {@code row} if there is one. Raising {@code abort} stops it. */
  public RunningChild start(Assignment assignment, @Nullable ToolCallId row, AbortSignal abort)
      throws ToolException {
    abort.check();
    Preferences preferences = settings.forChild(assignment.task().model());
    tree.admit(depth + 1);
    try {
      Child child = store.writeUnsynced(tables -> create(tables, assignment, row, preferences));
      return run(child, opener.open(child, assignment), abort);
    } catch (RuntimeException e) {
      tree.leave();
      throw e;
    }
  }

  /** The descendants that work just now, each parent before its children. */
  public List<ChildStatus> atWork() {
    return running.stream().flatMap(RunningChild::branch).toList();
  }

  /** Settles the children that a killed process has left, and returns what to tell the user. */
  public List<String> recover() {
    List<String> interrupted = new ArrayList<>();
    if (journal.lastSeq() > 0) {
      for (Child child : stored(Stage.WORKING)) {
        opener.open(child, null).close().join();
        markEnded(child);
        ChildStatus status = ChildStatus.stored(store, child);
        journal.append(new Event.ChildEnded(status));
        interrupted.add("The agent “" + child.title() + "” has ended. " + status.summary());
      }
      mayHaveReports = true;
      var unused = deliverReports();
    }
    return interrupted;
  }

  private Child create(
      Tables tables, Assignment assignment, @Nullable ToolCallId row, Preferences preferences) {
    ChildAgent.Task task = assignment.task();
    SessionId id = tables.sessions().create(parent.workspace(), parent.limits(), preferences);
    tables.sessions().setTitle(id, task.title());
    Child child = new Child(id, parent.id(), task.title(), row, task.job());
    tables.children().add(child);
    return child;
  }

  private RunningChild run(Child child, ChildSession session, AbortSignal abort) {
    RunningChild agent = new RunningChild(child, session, this::statusChanged);
    CompletableFuture<Void> closed;
    try {
      closed = agent.run();
    } catch (RuntimeException e) {
      var unused = session.close();
      throw e;
    }
    AbortSignal.Registration onAbort = abort.onRaise(agent::stop);
    order.run(
        () -> {
          running.add(agent);
          journal.append(new Event.ChildStarted(child));
        });
    agent.refresh(); // A steer that came before it was listed has woken nobody.
    statusChanged();
    closed.thenRunAsync(
        () -> {
          onAbort.close();
          ended(child, agent);
        },
        tree.courier());
    return agent;
  }

  /** Whatever the store does, the parent must stop waiting. The next owner then makes up for it. */
  private void ended(Child child, RunningChild agent) {
    String answer = "";
    try {
      answer = reports.lastAnswer(child);
      markEnded(child);
    } catch (Refusal unavailable) {
      journal.notice(unavailable.getMessage());
    } finally {
      tree.leave();
      order.run(
          () -> {
            running.remove(agent);
            journal.append(new Event.ChildEnded(agent.status()));
            journal.append(new Event.ChildrenAtWork(atWork()));
            mayHaveReports = true;
          });
      agent.end(answer);
    }
  }

  /** The parent's total has the child's cost in it, and is stored now in case of a kill. */
  private void markEnded(Child child) {
    store.changeUnsynced(
        tables -> {
          tables.children().moveTo(child.id(), Stage.ENDED);
          tables.sessions().touch(parent.id(), history.spending());
        });
  }

  private boolean deliverReports() {
    if (!mayHaveReports || history.firstOpenCall().isPresent()) {
      return false;
    }
    mayHaveReports = false;
    boolean any = false;
    try {
      for (Child child : stored(Stage.ENDED)) {
        Consumer<Tables> reported = tables -> tables.children().moveTo(child.id(), Stage.REPORTED);
        Optional<Entry.Report> report = reports.of(child);
        report.ifPresentOrElse(it -> history.append(it, reported), () -> store.change(reported));
        any |= report.isPresent();
      }
    } catch (Refusal unavailable) {
      mayHaveReports = true;
      throw unavailable;
    }
    return any;
  }

  private void stopAll() {
    List<RunningChild> left = List.copyOf(running);
    left.forEach(RunningChild::stop);
    left.forEach(agent -> agent.ending().join());
    var unused = deliverReports();
  }

  private List<Child> stored(Stage stage) {
    return store.read(tables -> tables.children().of(parent.id(), stage));
  }

  /** The children's copies of a steer change in the store along with it, which wakes nobody. */
  private void observe(Event event) {
    if (event.body() instanceof Event.InputChanged && !running.isEmpty()) {
      tree.courier().execute(() -> running.forEach(RunningChild::refresh));
    }
  }

  private void statusChanged() {
    if (statusIsDue.compareAndSet(false, true)) {
      tree.courier().execute(() -> order.run(this::publishStatus));
    }
  }

  private void publishStatus() {
    statusIsDue.set(false);
    if (!running.isEmpty()) {
      journal.append(new Event.ChildrenAtWork(atWork()));
    }
  }
}
