package dev.midturn.acp.v1;

import dev.midturn.acp.ClientView;
import dev.midturn.acp.Peer;
import dev.midturn.acp.Scope;
import dev.midturn.dialect.MidturnShapes;
import dev.midturn.inbox.InputQueue;
import dev.midturn.journal.Feed;
import dev.midturn.journal.Journal;
import dev.midturn.protocol.acp.ConfigOption;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Renders one session's journal as updates for one client. What it remembers is touched only on its
 * feed's thread.
 */
public final class SessionView implements ClientView {
  private final Session session;
  private final Peer peer;
  private final Scope scope;
  private final UpdateWriter chat;
  private final ToolRows toolRows;
  private final OutsideRows outsideRows;
  private final CountdownRow countdownRow;

  /** Turns whose failure this client hears as the answer to its prompt. */
  private final Set<TurnId> promptedTurns = new HashSet<>();

  private final Set<TurnId> drawnTurns = new HashSet<>();
  private final Set<InputId> drawnInputs = new HashSet<>();
  private final Feed feed;

  /**
   * Shows all that follows the event {@code after}. {@code requests} runs the client's requests for
   * this session.
   */
  SessionView(Session session, Peer peer, Scope scope, Executor requests, long after) {
    this.session = session;
    this.peer = peer;
    this.scope = scope;
    this.chat = new UpdateWriter(peer, session);
    this.toolRows = new ToolRows(peer, session, chat, requests);
    this.outsideRows = new OutsideRows(chat);
    this.countdownRow = new CountdownRow(chat);
    this.feed =
        session.follow(
            after,
            scope.reader(),
            event -> {
              reach(event.seq());
              render(event);
            });
  }

  @Override
  public Session session() {
    return session;
  }

  @Override
  public Feed feed() {
    return feed;
  }

  @Override
  public void drew(TurnId turn) {
    feed.note(
        () -> {
          drawnTurns.add(turn);
          chat.drawnByClient();
        });
  }

  @Override
  public void drew(InputId input) {
    submitted(input);
    feed.note(
        () -> {
          drawnInputs.add(input);
          chat.drawnByClient();
        });
  }

  @Override
  public void submitted(InputId input) {
    feed.note(() -> outsideRows.exempt(input));
  }

  /** This client sent the prompt of {@code turn} and waits for its answer. */
  void prompted(TurnId turn) {
    feed.note(() -> promptedTurns.add(turn));
    drew(turn);
  }

  List<ConfigOption> configOptions() {
    return ConfigOptions.of(session.options(), scope);
  }

  /** Shows all of history, the latest usage and the step in progress. */
  void replay(Consumer<Throwable> onFailure) {
    Journal.Snapshot now = session.snapshot();
    feed.then(
        () -> {
          try {
            session.replay(now, this::render);
            session.findLast(Event.UsageChanged.class, any -> true).ifPresent(this::render);
          } catch (RuntimeException | OutOfMemoryError e) {
            onFailure.accept(e);
          }
        });
    show(now.stepSoFar());
  }

  /** Shows events from before the feed's start. */
  void show(List<Event> earlier) {
    feed.then(() -> earlier.forEach(this::render));
  }

  /** Tells a client that has just opened the session what waits in it. */
  void remind() {
    List<String> reminders = session.reminders();
    InputQueue queue = session.queue();
    feed.then(
        () -> {
          reminders.forEach(chat::notice);
          if (queue.openTurn() != null || !queue.inputs().isEmpty()) {
            showQueue(queue);
          }
        });
  }

  /**
   * Answers the request that opened the session. The commands follow, because editors drop updates
   * for a session that they do not know yet.
   */
  void greet(Consumer<List<ConfigOption>> answer) {
    List<ConfigOption> options = configOptions();
    long seq = session.lastSeq();
    feed.then(
        () -> {
          reach(seq);
          chat.tellPosition();
          answer.accept(options);
          chat.send(MidturnShapes.commands());
        });
  }

  private void reach(long seq) {
    if (scope instanceof Scope.Served served && served.keepsPosition()) {
      chat.reached(seq);
    }
  }

  private void render(Event event) {
    countdownRow.show(event);
    Event.Body body = event.body();
    if (body instanceof Event.TextDelta delta) {
      chat.text(delta);
    } else if (body instanceof Event.ThoughtDelta delta) {
      if (!delta.text().isEmpty()) {
        chat.thought(delta);
      }
    } else if (body instanceof Event.UserMessage message) {
      if (event.isReplayed() || !isDrawn(message, event.turnId())) {
        chat.user(message);
      } else {
        chat.tellPosition();
      }
    } else if (body instanceof Event.Notice notice) {
      chat.notice(notice.text());
    } else if (body instanceof Event.InputChanged changed) {
      if (!peer.capabilities().wantsQueueUpdates()) {
        outsideRows.show(changed);
      }
    } else if (body instanceof Event.QueueChanged changed) {
      showQueue(changed.queue());
    } else if (body instanceof Event.TurnEnded ended) {
      showEnd(ended, event.isReplayed());
    } else if (body instanceof Event.PlanChanged plan) {
      chat.send(new SessionUpdate.Plan(plan.entries()));
    } else if (body instanceof Event.UsageChanged usage) {
      Double cost = usage.total().cost();
      chat.send(
          new SessionUpdate.ContextUsage(
              usage.used(),
              usage.size(),
              cost == null ? null : new SessionUpdate.Cost(cost, "USD")));
    } else if (body instanceof Event.OptionsChanged changed) {
      chat.send(new SessionUpdate.Config(ConfigOptions.of(changed.options(), scope)));
    } else if (body instanceof Event.Titled titled) {
      chat.send(new SessionUpdate.Info(titled.title()));
    } else {
      toolRows.show(body);
    }
  }

  /** Live, other endings have notices of their own, or were the user's doing. */
  private void showEnd(Event.TurnEnded ended, boolean replayed) {
    drawnTurns.remove(ended.turnId());
    boolean answered = promptedTurns.remove(ended.turnId());
    if (replayed || (!answered && ended.outcome().error() != null)) {
      ended.outcome().description().ifPresent(chat::notice);
    }
  }

  private boolean isDrawn(Event.UserMessage message, @Nullable TurnId turn) {
    return message.inputId() == null
        ? drawnTurns.contains(turn)
        : drawnInputs.remove(message.inputId());
  }

  private void showQueue(InputQueue queue) {
    if (peer.capabilities().wantsQueueUpdates()) {
      MidturnInput.Queue shown = MidturnShapes.queue(queue);
      peer.as(MidturnInput.Listener.class)
          .queueUpdate(
              new MidturnInput.QueueUpdate(
                  session.id(), shown.turnId(), shown.steering(), shown.followUp()));
    }
  }
}
