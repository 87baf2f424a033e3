package dev.midturn.front.acp.view;

import dev.midturn.front.acp.Front;
import dev.midturn.front.acp.Peer;
import dev.midturn.front.shared.MidturnShapes;
import dev.midturn.inbox.InputQueue;
import dev.midturn.journal.Feed;
import dev.midturn.journal.Journal;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.SessionUpdate.Severity;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Options;
import dev.midturn.session.Posting;
import dev.midturn.session.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Renders one session's journal as updates for one client. Its methods are called in the session's
 * order. What it remembers is touched only on its feed's thread.
 */
public final class SessionView {
  private final Session session;
  private final Peer peer;
  private final Bookmark bookmark;
  private final Updates updates;
  private final Notices notices;
  private final ToolRows toolRows;
  private final OutsideRows outsideRows;
  private final CountdownRow countdownRow;

  /** Turns whose failure this client hears as the answer to its prompt. */
  private final Set<TurnId> promptedTurns = new HashSet<>();

  private final Set<TurnId> drawnTurns = new HashSet<>();
  private final Set<InputId> drawnInputs = new HashSet<>();

  /** This client's prompts that are not in the conversation yet. Any thread may use it. */
  private final Queue<Posting> postings = new ConcurrentLinkedQueue<>();

  private final Feed feed;

  /** Shows all that follows the event {@code after}. */
  public SessionView(
      Session session, Front front, Function<Bookmark, Updates> wording, long after) {
    this.session = session;
    this.peer = front.peer();
    this.bookmark = new Bookmark(peer, session.id(), front.scope());
    this.updates = wording.apply(bookmark);
    this.notices = new Notices(peer.capabilities(), updates);
    this.toolRows = new ToolRows(peer, session, updates, front.requests().of(session.id()));
    this.outsideRows = new OutsideRows(updates);
    this.countdownRow = new CountdownRow(updates);
    this.feed =
        session.follow(
            after,
            front.scope().reader(),
            Feed.Backlog.JOINED,
            event -> {
              bookmark.reach(event.seq());
              render(event);
            });
  }

  public Session session() {
    return session;
  }

  /** All that the client is sent about the session goes through this. */
  public Feed feed() {
    return feed;
  }

  /** This client has drawn the prompt of {@code turn}, so it needs no echo. */
  public void drew(TurnId turn) {
    feed.note(
        () -> {
          drawnTurns.add(turn);
          updates.drawnByClient();
        });
  }

  /** This client has drawn {@code input}, so it needs no echo. */
  public void drew(InputId input) {
    submitted(input);
    feed.note(
        () -> {
          drawnInputs.add(input);
          updates.drawnByClient();
        });
  }

  /** This client sent {@code input}, so it needs no row to hear of it. */
  public void submitted(InputId input) {
    feed.note(() -> outsideRows.exempt(input));
  }

  /** This client sent the prompt of {@code turn} and waits for its answer. */
  public void prompted(TurnId turn) {
    feed.note(() -> promptedTurns.add(turn));
    drew(turn);
  }

  /** Posts a prompt that this client waits for. */
  public Posting post(List<ContentBlock> prompt, @Nullable String key) {
    InputId input = InputId.random();
    Posting posting = session.post(prompt, key, input);
    submitted(input);
    postings.add(posting);
    posting
        .inserted()
        .whenComplete(
            (fate, failure) -> {
              postings.remove(posting);
              feed.then(() -> outsideRows.forget(input));
            });
    return posting;
  }

  /** Stops the turn, and with it this client's prompts that wait for the turn to end. */
  public void cancel() {
    session.cancel();
    withdrawPrompts();
  }

  /** Last first, or withdrawing one would let those behind it through. */
  public void withdrawPrompts() {
    List<Posting> held = new ArrayList<>(postings);
    Collections.reverse(held);
    held.forEach(posting -> posting.withdrawal().run());
  }

  /** The client has gone, so nothing can be handed back to it any more. */
  public void close() {
    feed.close();
    postings.forEach(posting -> posting.inserted().cancel(false));
  }

  /** Shows all of history, the latest usage and the step in progress. */
  public void replay(Consumer<Throwable> onFailure) {
    Journal.Snapshot now = session.snapshot();
    feed.then(
        () -> {
          try {
            updates.replaying();
            session.replay(now, this::render);
            updates.replayed();
            session.findLast(Event.UsageChanged.class, any -> true).ifPresent(this::render);
          } catch (RuntimeException | OutOfMemoryError e) {
            onFailure.accept(e);
          }
        });
    show(now.stepSoFar());
  }

  /** Shows events from before the feed's start. */
  public void show(List<Event> earlier) {
    feed.then(() -> earlier.forEach(this::render));
  }

  /** Tells a client that has just opened the session whether it is at work. */
  public void tellState() {
    boolean running = session.unansweredTurn().isPresent();
    boolean asking = session.snapshot().openQuestion().isPresent();
    feed.then(() -> updates.joined(running, asking));
  }

  /** Tells a client that has just opened the session what waits in it. */
  public void remind() {
    List<String> reminders = session.reminders();
    InputQueue queue = session.queue();
    feed.then(
        () -> {
          reminders.forEach(text -> notices.tell(Severity.WARNING, text));
          if (queue.openTurn() != null || !queue.inputs().isEmpty()) {
            showQueue(queue);
          }
        });
  }

  /** Answers the request that opened the session, with its options and its commands. */
  public void greet(BiConsumer<Options, List<SessionUpdate.Command>> answer) {
    Options options = session.options();
    long seq = session.lastSeq();
    feed.then(
        () -> {
          List<SessionUpdate.Command> commands =
              MidturnShapes.commands(session.skills()).availableCommands();
          bookmark.reach(seq);
          bookmark.tell();
          answer.accept(options, commands);
          updates.greeted(options, commands);
        });
  }

  private void render(Event event) {
    countdownRow.show(event);
    Event.Body body = event.body();
    if (body instanceof Event.TextDelta delta) {
      updates.text(delta);
    } else if (body instanceof Event.ThoughtDelta delta) {
      if (!delta.text().isEmpty()) {
        updates.thought(delta);
      }
    } else if (body instanceof Event.UserMessage message) {
      notices.abandonCompaction(null);
      updates.user(message, !event.isReplayed() && isDrawn(message, event.turnId()));
    } else if (body instanceof Event.Notice notice) {
      notices.show(event.seq(), notice);
    } else if (body instanceof Event.InputChanged changed) {
      if (!peer.capabilities().wantsQueueUpdates()) {
        outsideRows.show(changed);
      }
    } else if (body instanceof Event.QueueChanged changed) {
      showQueue(changed.queue());
    } else if (body instanceof Event.TurnEnded ended) {
      showEnd(event, ended);
    } else if (body instanceof Event.PlanChanged plan) {
      updates.plan(plan.entries());
    } else if (body instanceof Event.UsageChanged usage) {
      Double cost = usage.total().cost();
      updates.usage(
          usage.used(), usage.size(), cost == null ? null : new SessionUpdate.Cost(cost, "USD"));
    } else if (body instanceof Event.OptionsChanged changed) {
      updates.options(changed.options());
    } else if (body instanceof Event.Titled titled) {
      updates.title(titled.title());
    } else {
      toolRows.show(body);
    }
    if (!event.isReplayed()) {
      updates.follow(event);
    }
  }

  /** Live, other endings have notices of their own, or were the user's doing. */
  private void showEnd(Event event, Event.TurnEnded ended) {
    drawnTurns.remove(ended.turnId());
    boolean hearsOutcome = promptedTurns.remove(ended.turnId()) || peer.speaksV2();
    Optional<String> description = ended.outcome().description();
    if (event.isReplayed()) {
      description.ifPresent(text -> updates.say(MessageId.notice(event.seq()), text));
      return;
    }
    notices.abandonCompaction(ended.outcome());
    if (!hearsOutcome && ended.outcome().error() != null) {
      description.ifPresent(text -> notices.tell(Severity.ERROR, text));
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
