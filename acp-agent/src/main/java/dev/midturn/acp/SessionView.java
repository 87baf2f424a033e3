package dev.midturn.acp;

import dev.midturn.dialect.MidturnShapes;
import dev.midturn.inbox.InputQueue;
import dev.midturn.protocol.acp.ConfigOption;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import dev.midturn.session.Subscription;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One client's view of one session: renders its events as updates. Used in the session's order. */
final class SessionView {
  private final Session session;
  private final Peer peer;
  private final Scope scope;
  private final Bubbles bubbles;
  private final ToolRows toolRows;
  private final OutsideRows outsideRows;
  private final CountdownRow countdownRow;

  /** Turns whose prompt this client has drawn, and whose failure it hears as the answer. */
  private final Set<TurnId> promptedTurns = new HashSet<>();

  private final Set<TurnId> drawnTurns = new HashSet<>();
  private final Set<InputId> drawnInputs = new HashSet<>();
  private volatile Subscription subscription = () -> {};
  private volatile boolean closed;

  SessionView(Session session, Peer peer, Scope scope, Executor lane) {
    this.session = session;
    this.peer = peer;
    this.scope = scope;
    this.bubbles = new Bubbles(peer, session);
    this.toolRows = new ToolRows(peer, session, bubbles, lane);
    this.outsideRows = new OutsideRows(bubbles);
    this.countdownRow = new CountdownRow(bubbles);
  }

  Session session() {
    return session;
  }

  void watch() {
    follow(session::subscribe);
  }

  void replayAndWatch() {
    follow(session::replayAndSubscribe);
  }

  void close() {
    closed = true;
    subscription.close();
  }

  List<ConfigOption> configOptions() {
    return ConfigOptions.of(session.options(), scope);
  }

  void announceCommands() {
    send(MidturnShapes.commands());
  }

  /** Tells a client that has just opened the session what waits in it. */
  void remind() {
    session.reminders().forEach(bubbles::notice);
    InputQueue queue = session.queue();
    if (queue.openTurn() != null || !queue.inputs().isEmpty()) {
      showQueue(queue);
    }
  }

  /** This client sent the prompt of {@code turn} and waits for its answer. */
  void prompted(TurnId turn) {
    promptedTurns.add(turn);
    drew(turn);
  }

  /** This client has drawn the prompt of {@code turn}, so it gets no echo. */
  void drew(TurnId turn) {
    drawnTurns.add(turn);
    bubbles.drawnByClient();
  }

  /** This client has drawn {@code input}, so it gets no echo. */
  void drew(InputId input) {
    drawnInputs.add(input);
    submitted(input);
    bubbles.drawnByClient();
  }

  /** This client sent {@code input}, so it needs no row to hear of it. */
  void submitted(InputId input) {
    outsideRows.exempt(input);
  }

  private void follow(Function<Consumer<Event>, Subscription> subscribe) {
    subscription.close();
    subscription = subscribe.apply(this::render);
    if (closed) {
      close();
    }
  }

  private void render(Event event) {
    countdownRow.show(event);
    Event.Body body = event.body();
    if (body instanceof Event.TextDelta delta) {
      bubbles.text(delta);
    } else if (body instanceof Event.ThoughtDelta delta) {
      bubbles.thought(delta);
    } else if (body instanceof Event.UserMessage message) {
      if (event.isReplayed() || !isDrawn(message, event.turnId())) {
        bubbles.user(message);
      }
    } else if (body instanceof Event.Notice notice) {
      bubbles.notice(notice.text());
    } else if (body instanceof Event.InputChanged changed) {
      if (!peer.capabilities().wantsQueueUpdates()) {
        outsideRows.show(changed);
      }
    } else if (body instanceof Event.QueueChanged changed) {
      showQueue(changed.queue());
    } else if (body instanceof Event.TurnEnded ended) {
      drawnTurns.remove(ended.turnId());
      if (!promptedTurns.remove(ended.turnId()) && ended.outcome().error() != null) {
        bubbles.notice("The turn failed: " + ended.outcome().error());
      }
    } else if (body instanceof Event.PlanChanged plan) {
      send(new SessionUpdate.Plan(plan.entries()));
    } else if (body instanceof Event.UsageChanged usage) {
      Double cost = usage.total().cost();
      send(
          new SessionUpdate.ContextUsage(
              usage.used(),
              usage.size(),
              cost == null ? null : new SessionUpdate.Cost(cost, "USD")));
    } else if (body instanceof Event.OptionsChanged changed) {
      send(new SessionUpdate.Config(ConfigOptions.of(changed.options(), scope)));
    } else if (body instanceof Event.Titled titled) {
      send(new SessionUpdate.Info(titled.title()));
    } else {
      toolRows.show(body);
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

  private void send(SessionUpdate update) {
    peer.update(session.id(), update);
  }
}
