package dev.midturn.session;

import static java.util.Objects.requireNonNull;

import dev.midturn.history.Spending;
import dev.midturn.inbox.Child;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.journal.Journal;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Jobs;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.ModelChoice;
import dev.midturn.port.ModelException;
import dev.midturn.port.Toolbox;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.child.Assignment;
import dev.midturn.session.child.ChildSession;
import dev.midturn.session.child.Children;
import dev.midturn.session.child.Form;
import dev.midturn.session.child.Review;
import dev.midturn.session.child.Tree;
import dev.midturn.session.command.Postings;
import dev.midturn.session.command.Prompts;
import dev.midturn.session.command.SlashCommands;
import dev.midturn.session.context.Compactor;
import dev.midturn.session.goal.GoalPursuit;
import dev.midturn.session.goal.Verifier;
import dev.midturn.session.rewind.Rewinder;
import dev.midturn.session.state.AgentChanges;
import dev.midturn.session.state.Approvals;
import dev.midturn.session.state.BackgroundJobs;
import dev.midturn.session.state.FileChanges;
import dev.midturn.session.state.History;
import dev.midturn.session.state.QueueWatch;
import dev.midturn.session.state.Sequencer;
import dev.midturn.session.state.SessionSettings;
import dev.midturn.session.state.Urgency;
import dev.midturn.session.state.UserQuestions;
import dev.midturn.session.turn.CallBatch;
import dev.midturn.session.turn.CallGate;
import dev.midturn.session.turn.Delegation;
import dev.midturn.session.turn.Meter;
import dev.midturn.session.turn.ModelStep;
import dev.midturn.session.turn.Pursuit;
import dev.midturn.session.turn.Recovery;
import dev.midturn.session.turn.Reminders;
import dev.midturn.session.turn.ShellStep;
import dev.midturn.session.turn.StopSwitch;
import dev.midturn.session.turn.TurnLoop;
import dev.midturn.session.turn.TurnTools;
import dev.midturn.session.turn.Turns;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds the parts of one open session, and hands each what it needs. Only {@link Session} sees
 * them all.
 */
final class SessionParts {
  /** What all sessions of a host have in common. */
  record Services(
      Store store, ModelCatalog models, SessionConfig config, Clock clock, ChildOpener opener) {}

  /** Opens a stored child below the session that has these {@code parent} parts. */
  @FunctionalInterface
  interface ChildOpener {
    ChildSession open(Descent descent);
  }

  /** Where a child stands in its tree. It has no {@code assignment} if it is only being settled. */
  record Descent(SessionParts parent, Child child, @Nullable Assignment assignment) {
    /** A read-only agent's children are read-only too (C1). */
    boolean isReadOnly() {
      return assignment == null
          || assignment.task().readOnly()
          || (parent.descent != null && parent.descent.isReadOnly());
    }

    int depth() {
      return parent.descent == null ? 1 : parent.descent.depth() + 1;
    }
  }

  final Clock clock;
  final Toolbox toolbox;
  final Journal journal;
  final QueueWatch watch;
  final Sequencer order;
  final History history;
  final Inbox inbox;
  final Delivery delivery;
  final UserQuestions questions;
  final Approvals approvals;
  final SessionSettings settings;
  final FileChanges files;
  final BackgroundJobs jobs;
  final Subscription jobsInTree;
  final Children children;
  final Reminders reminders;
  final Turns turns;
  final Rewinder rewinder;
  final Prompts prompts;
  final Postings postings;

  /** Null for a root. */
  final @Nullable Descent descent;

  private final SessionId id;
  private final Budgets budgets;
  private final Tree tree;
  private final AgentChanges changes;

  /** Takes over a stored session whose lock is held, and settles what its last owner left (S6). */
  SessionParts(
      Services services,
      StoredSession stored,
      Toolbox toolbox,
      Checkpoints checkpoints,
      @Nullable Descent descent) {
    Store store = services.store();
    SessionConfig config = services.config();
    this.toolbox = toolbox;
    this.descent = descent;
    clock = services.clock();
    id = stored.id();
    budgets = config.budgets();
    tree = descent == null ? new Tree() : descent.parent().tree;

    // Fair, or a fast stream of deltas would keep a steer waiting.
    ReentrantLock lock = new ReentrantLock(true);
    journal = new Journal(store, id, lock, clock);
    watch = new QueueWatch(store, id, journal);
    order = new Sequencer(lock, watch);
    history = new History(stored, journal, watch);
    inbox = new Inbox(store, id);
    delivery = new Delivery(store, id, history);
    if (descent == null) {
      settings = new SessionSettings(store, stored, services.models());
      questions = new UserQuestions(journal, config.permissionTimeout());
      approvals = new Approvals(order, journal, toolbox, settings, config, questions, null);
      files = new FileChanges(checkpoints, journal, order, tree.jobs());
      changes = new AgentChanges(files, journal, order);
    } else {
      SessionParts parent = descent.parent();
      ModelChoice model = requireNonNull(stored.preferences().model());
      settings = new SessionSettings(store, stored, services.models(), model);
      questions = new UserQuestions(journal, parent.questions, descent.child());
      approvals =
          new Approvals(order, journal, toolbox, settings, config, questions, parent.approvals);
      files = new FileChanges(checkpoints, journal, order, Jobs.NONE);
      changes = new AgentChanges(parent.changes);
    }
    jobsInTree = tree.include(toolbox.jobs());
    jobs = new BackgroundJobs(order, journal, watch.urgency());
    if (journal.lastSeq() > 0) {
      order.run(jobs::abandonAll);
    }
    children =
        new Children(
            store,
            stored,
            order,
            journal,
            history,
            settings,
            tree,
            descent == null ? 0 : descent.depth(),
            (child, assignment) -> services.opener().open(new Descent(this, child, assignment)));

    Recovery recovery = new Recovery(journal, history, delivery, settings, files);
    reminders =
        new Reminders(
            inbox, history, settings, order.call(() -> recovery.takeOver(children::recover)));
    turns =
        new Turns(
            order,
            journal,
            delivery,
            watch,
            settings,
            recovery,
            reminders,
            files,
            this::newLoop,
            clock);
    if (descent == null) {
      journal.observe(
          new Notifications(config.notifier(), stored.workspace(), settings, journal)::observe);
    }
    rewinder = new Rewinder(order, journal, history, files, toolbox);
    SlashCommands commands =
        new SlashCommands(
            inbox, delivery, history, settings, approvals, toolbox, reminders, rewinder);
    prompts = new Prompts(journal, inbox, delivery, settings, approvals, turns, commands);
    postings = new Postings(store, id, order, journal, inbox, delivery, turns, prompts);
  }

  /**
   * Gets ready while the user types. Outside a repository a snapshot copies all, and waits for a
   * prompt.
   */
  void prepare(Path workspace) {
    toolbox.prepare();
    if (Files.exists(workspace.resolve(".git"))) {
      files.prepare(approvals::allowsChanges);
    }
  }

  private TurnLoop newLoop(StopSwitch stop) throws ModelException {
    Assignment assignment = descent == null ? null : descent.assignment();
    Urgency urgency = watch.urgency();
    Meter meter =
        assignment == null
            ? new Meter(settings, budgets, clock, this::charge, null)
            : new Meter(
                settings, assignment.budgets(), clock, this::charge, assignment.parentMeter());
    Compactor compactor = new Compactor(journal, history, toolbox, meter);
    Verifier verifier = new Verifier(children, history, meter);
    GoalPursuit goal = new GoalPursuit(order, journal, history, delivery, settings, verifier);
    Form<?> form = assignment == null ? null : assignment.form();
    Pursuit pursuit = form == null ? goal : form.in(history);
    Delegation delegation = children.of(meter);
    TurnTools tools = new TurnTools(id, toolbox, approvals, journal, pursuit, delegation, stop);
    CallGate gate =
        new CallGate(order, journal, delivery, urgency, changes, approvals, jobs, tools);
    BooleanSupplier canAnswer = () -> meter.spent().isEmpty();
    TurnLoop.Steps steps =
        new TurnLoop.Steps(
            new ModelStep(journal, history, urgency, toolbox, tools, meter, compactor),
            new CallBatch(order, journal, history, delivery, gate, compactor, stop, canAnswer),
            new ShellStep(order, journal, delivery, approvals, gate),
            jobs,
            delegation,
            new Review(children, journal, history, toolbox, meter));
    return new TurnLoop(order, delivery, steps, compactor, goal, pursuit, meter, stop);
  }

  private void charge(Spending used) {
    history.charge(used);
    settings.chargeGoal(used);
  }
}
