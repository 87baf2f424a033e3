package dev.midturn.session;

import dev.midturn.history.Spending;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.journal.Journal;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.ModelException;
import dev.midturn.port.Tool;
import dev.midturn.port.Toolbox;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.command.Postings;
import dev.midturn.session.command.Prompts;
import dev.midturn.session.command.SlashCommands;
import dev.midturn.session.context.Compactor;
import dev.midturn.session.goal.GoalPursuit;
import dev.midturn.session.goal.Verifier;
import dev.midturn.session.rewind.Rewinder;
import dev.midturn.session.state.Approvals;
import dev.midturn.session.state.BackgroundJobs;
import dev.midturn.session.state.FileChanges;
import dev.midturn.session.state.History;
import dev.midturn.session.state.QueueWatch;
import dev.midturn.session.state.Sequencer;
import dev.midturn.session.state.SessionSettings;
import dev.midturn.session.state.Urgency;
import dev.midturn.session.turn.CallBatch;
import dev.midturn.session.turn.CallGate;
import dev.midturn.session.turn.Meter;
import dev.midturn.session.turn.ModelStep;
import dev.midturn.session.turn.Recovery;
import dev.midturn.session.turn.Reminders;
import dev.midturn.session.turn.ShellStep;
import dev.midturn.session.turn.StopSwitch;
import dev.midturn.session.turn.ToolRunner;
import dev.midturn.session.turn.TurnLoop;
import dev.midturn.session.turn.TurnTools;
import dev.midturn.session.turn.Turns;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/**
 * Builds the parts of one open session, and hands each what it needs. Only {@link Session} sees
 * them all.
 */
final class SessionParts {
  final Clock clock;
  final Toolbox toolbox;
  final Journal journal;
  final QueueWatch watch;
  final Sequencer order;
  final Inbox inbox;
  final Approvals approvals;
  final SessionSettings settings;
  final FileChanges files;
  final BackgroundJobs jobs;
  final Reminders reminders;
  final Turns turns;
  final Rewinder rewinder;
  final Prompts prompts;
  final Postings postings;
  private final SessionId id;
  private final History history;
  private final Delivery delivery;
  private final Budgets budgets;

  /** Takes over a stored session whose lock is held, and settles what its last owner left (S6). */
  SessionParts(
      Store store,
      StoredSession stored,
      ModelCatalog models,
      Toolbox toolbox,
      Checkpoints checkpoints,
      SessionConfig config,
      Clock clock) {
    this.clock = clock;
    this.toolbox = toolbox;
    id = stored.id();
    budgets = config.budgets();

    // Fair, or a fast stream of deltas would keep a steer waiting.
    ReentrantLock lock = new ReentrantLock(true);
    journal = new Journal(store, id, lock, clock);
    watch = new QueueWatch(store, id, journal);
    order = new Sequencer(lock, watch);
    history = new History(stored, journal, watch);
    inbox = new Inbox(store, id);
    delivery = new Delivery(store, id, history);
    settings = new SessionSettings(store, stored, models);
    approvals = new Approvals(order, journal, toolbox, settings, config);
    files = new FileChanges(checkpoints, journal, order, toolbox.jobs());

    jobs = new BackgroundJobs(order, journal, watch.urgency());
    if (journal.lastSeq() > 0) {
      order.run(jobs::abandonAll);
    }

    Recovery recovery = new Recovery(journal, history, delivery, settings, files);
    reminders = new Reminders(inbox, history, settings, order.call(recovery::takeOver));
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
    journal.observe(
        new Notifications(config.notifier(), stored.workspace(), settings, journal)::observe);
    rewinder = new Rewinder(order, journal, history, files, toolbox);
    SlashCommands commands =
        new SlashCommands(
            inbox, delivery, history, settings, approvals, toolbox, reminders, rewinder);
    prompts = new Prompts(journal, inbox, delivery, settings, approvals, turns, commands);
    postings = new Postings(store, id, order, journal, inbox, delivery, turns, prompts);
  }

  private TurnLoop newLoop(StopSwitch stop) throws ModelException {
    Urgency urgency = watch.urgency();
    Meter meter = new Meter(settings, budgets, clock, this::charge);
    Compactor compactor = new Compactor(journal, history, toolbox, meter);
    GoalPursuit goal =
        new GoalPursuit(
            order, journal, history, delivery, settings, meter, all -> newVerifier(meter, all));
    TurnTools tools = new TurnTools(id, toolbox, approvals, journal, goal, stop);
    CallGate gate = new CallGate(order, journal, delivery, urgency, files, approvals, jobs, tools);
    BooleanSupplier canAnswer = () -> meter.spent().or(goal::spent).isEmpty();
    TurnLoop.Steps steps =
        new TurnLoop.Steps(
            new ModelStep(journal, history, urgency, toolbox, tools, meter, compactor),
            new CallBatch(order, journal, history, delivery, gate, compactor, stop, canAnswer),
            new ShellStep(order, journal, delivery, approvals, gate),
            jobs);
    return new TurnLoop(order, delivery, steps, compactor, goal, meter, stop);
  }

  private Verifier newVerifier(Meter meter, List<Tool> tools) {
    List<Tool> readers = tools.stream().flatMap(tool -> tool.forReviewer().stream()).toList();
    return new Verifier(
        journal, history, meter, new ToolRunner(readers, id, approvals, unseen -> {}));
  }

  private void charge(Spending used) {
    history.charge(used);
    settings.chargeGoal(used);
  }
}
