package dev.midturn.session.command;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.inbox.Contents;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.KeyedPrompt;
import dev.midturn.inbox.Limits;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Tables;
import dev.midturn.inbox.Typed;
import dev.midturn.journal.Cursor;
import dev.midturn.journal.Journal;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Event;
import dev.midturn.session.Posting;
import dev.midturn.session.Posting.Cause;
import dev.midturn.session.Posting.NotInserted;
import dev.midturn.session.Subscription;
import dev.midturn.session.Turn;
import dev.midturn.session.state.Sequencer;
import dev.midturn.session.turn.TurnLoop;
import dev.midturn.session.turn.Turns;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows each prompt of an ACP client into the conversation, whether it opens a turn or waits in
 * the queue (A6, P1 to P7). It is used in the session's order.
 */
public final class Postings {
  private static final NotInserted PARKED_AT_SHUTDOWN =
      new NotInserted(
          Cause.PARKED,
          "The agent stopped before this prompt was delivered. It is parked, and a retry with its idempotencyKey delivers it");
  private static final NotInserted PARKED_BY_STORE =
      new NotInserted(
          Cause.PARKED,
          "The store failed before this prompt was delivered. Retry it with its idempotencyKey");

  private final Store store;
  private final SessionId id;
  private final Sequencer order;
  private final Journal journal;
  private final Inbox inbox;
  private final Delivery delivery;
  private final Turns turns;
  private final Prompts prompts;

  /** The unsettled prompts that are in the store, as input or as the opening of a turn. */
  private final List<PostedPrompt> stored = new ArrayList<>();

  /** A slash command that needs an idle session, and those that came after it. */
  private final Deque<PostedPrompt> waitingForIdle = new ArrayDeque<>();

  private @Nullable Subscription subscription;

  public Postings(
      Store store,
      SessionId id,
      Sequencer order,
      Journal journal,
      Inbox inbox,
      Delivery delivery,
      Turns turns,
      Prompts prompts) {
    this.store = store;
    this.id = id;
    this.order = order;
    this.journal = journal;
    this.inbox = inbox;
    this.delivery = delivery;
    this.turns = turns;
    this.prompts = prompts;
    turns.whenStopped(this::stopped);
  }

  /**
   * Sends a prompt that is parked if its turn stops. Withdrawing one that opened a turn cancels it.
   *
   * @param whileBusy how to queue it if a turn is open; null to be refused then
   * @param input the id that it gets in the queue
   */
  public Posting send(List<ContentBlock> content, @Nullable Mode whileBusy, InputId input) {
    PostedPrompt prompt = fresh(content, null, input);
    if (whileBusy != null && mustQueue(prompt)) {
      queue(prompt, submission(prompt, whileBusy));
      return prompt.handle(() -> order.run(() -> withdraw(prompt)));
    }
    Turn turn = open(prompt, Sender.person());
    return prompt.handle(() -> turns.cancel(turn.id()));
  }

  /**
   * Sends a prompt that steers if a turn is open, and is handed back if that turn stops while its
   * sender still waits. With the {@code key} of an earlier prompt it is a retry.
   */
  public Posting post(List<ContentBlock> content, @Nullable String key, InputId input) {
    Contents.check(content);
    turns.recordEnd();
    PostedPrompt earlier = key == null ? null : earlier(key).orElse(null);
    if (earlier != null && !earlier.sent().content().equals(content)) {
      throw Refusal.invalid(
          "This idempotencyKey was used for another prompt; a new prompt needs a new key");
    }
    PostedPrompt prompt = earlier == null ? fresh(content, key, input) : earlier;
    Posting posting = prompt.await(() -> order.run(() -> withdraw(prompt)));
    if (earlier == null) {
      takeInTurn(prompt);
    } else if (unsettled().noneMatch(prompt::equals)) {
      takeOver(prompt);
    }
    return posting;
  }

  private PostedPrompt fresh(List<ContentBlock> content, @Nullable String key, InputId input) {
    return new PostedPrompt(
        key, new KeyedPrompt(content, journal.snapshot().settled(), input, null));
  }

  /** The prompt that was sent with {@code key}, unless it has been discarded (P3). */
  private Optional<PostedPrompt> earlier(String key) {
    return unsettled()
        .filter(prompt -> key.equals(prompt.key()))
        .findFirst()
        .or(
            () ->
                store
                    .read(tables -> tables.promptKeys().find(id, key))
                    .map(sent -> new PostedPrompt(key, sent))
                    .filter(
                        prompt ->
                            inputOf(prompt)
                                .map(input -> input.state() != Input.State.DISCARDED)
                                .orElseGet(() -> insertionOf(prompt).isPresent())));
  }

  /** Answers a retry whose first attempt is settled, or was made to a process that has ended. */
  private void takeOver(PostedPrompt prompt) {
    Input input = inputOf(prompt).filter(it -> it.state() == Input.State.ACCEPTED).orElse(null);
    if (input == null) {
      Event insertion = insertionOf(prompt).orElseThrow();
      prompt.insert(prompt.insertedBy(insertion).orElseThrow());
      prompt.endWith(turns.outcomeOf(insertion.turnId()));
      return;
    }
    // It is requeued, because in a backlog the prompts that come after it would overtake it (P1).
    if (input.isParked() || input.stage() == Input.Stage.BACKLOG) {
      BiConsumer<Tables, TurnId> requeue =
          (tables, turn) -> delivery.requeue(tables, turn, input.id());
      TurnId open = turns.openTurn().orElse(null);
      if (open == null) {
        var unused = turns.start(TurnLoop.Start.DELIVER, Map.of(), null, requeue);
      } else {
        store.change(tables -> requeue.accept(tables, open));
      }
    }
    turns.unanswered().ifPresent(prompt::queuedIn);
    watch(prompt);
  }

  private void takeInTurn(PostedPrompt prompt) {
    if (isAnsweredAtOnce(prompt) || (waitingForIdle.isEmpty() && !needsIdleness(prompt))) {
      take(prompt);
    } else if (waitingForIdle.size() >= Limits.DEFAULT.maxPending()) {
      throw new Refusal(
          Refusal.Reason.QUEUE_FULL,
          "%d prompts already wait behind a slash command that needs an idle session"
              .formatted(waitingForIdle.size()));
    } else {
      waitingForIdle.add(prompt);
      turns.afterAnswer(this::takeWaiting);
    }
  }

  private void takeWaiting() {
    while (!waitingForIdle.isEmpty() && !needsIdleness(waitingForIdle.element())) {
      PostedPrompt next = waitingForIdle.remove();
      try {
        take(next);
      } catch (Refusal refusal) {
        next.refuse(refusal);
      }
    }
    if (!waitingForIdle.isEmpty()) {
      turns.afterAnswer(this::takeWaiting);
    }
  }

  /** Makes it a steer of the open turn, or else sends it as any prompt is sent. */
  private void take(PostedPrompt prompt) {
    if (mustQueue(prompt)) {
      queue(prompt, submission(prompt, Mode.STEER).fromPerson());
      return;
    }
    open(
        prompt,
        new Sender(
            Map.of(),
            prompt.sent().input(),
            (tables, opened) -> remember(tables, prompt, prompt.openingOf(opened)),
            true));
  }

  private boolean mustQueue(PostedPrompt prompt) {
    return turns.openTurn().isPresent() && !isAnsweredAtOnce(prompt);
  }

  private static Submission submission(PostedPrompt prompt, Mode mode) {
    KeyedPrompt sent = prompt.sent();
    return new Submission(sent.input(), null, mode, sent.content(), Submission.Reading.TYPED);
  }

  private void queue(PostedPrompt prompt, Submission submission) {
    var unused = prompts.queue(submission, tables -> remember(tables, prompt, prompt.sent()));
    prompt.queuedIn(turns.unanswered().orElseThrow());
    watch(prompt);
  }

  @CanIgnoreReturnValue
  private Turn open(PostedPrompt prompt, Sender sender) {
    List<ContentBlock> content = prompt.sent().content();
    Turn turn = prompts.send(content, Typed.read(content), sender);
    prompt.opened(turn);
    if (turn.outcome().isDone() || turns.isReserved()) {
      rememberAnswered(prompt);
    }
    // A command that leaves no message has had its only event already.
    Optional<MessageId> shown =
        Typed.read(content) instanceof Typed.Words
            ? Optional.empty()
            : insertionOf(prompt).flatMap(prompt::insertedBy);
    shown.ifPresentOrElse(prompt::insert, () -> watch(prompt));
    return turn;
  }

  private void remember(Tables tables, PostedPrompt prompt, KeyedPrompt sent) {
    String key = prompt.key();
    if (key != null) {
      tables.promptKeys().put(id, key, sent);
    }
  }

  /** A command that midturn answers itself opens no turn, and so has no transaction. */
  private void rememberAnswered(PostedPrompt prompt) {
    try {
      if (prompt.key() != null) {
        store.change(tables -> remember(tables, prompt, prompt.sent()));
      }
    } catch (Refusal unavailable) {
      journal.notice(unavailable.getMessage()); // The command has run, so it is not refused.
    }
  }

  private void withdraw(PostedPrompt prompt) {
    NotInserted withdrawn = new NotInserted(Cause.CANCELLED, "The prompt was withdrawn");
    if (waitingForIdle.remove(prompt)) {
      prompt.drop(withdrawn);
      takeWaiting();
    } else if (stored.contains(prompt)) {
      if (takeOut(prompt, true)) {
        prompt.drop(withdrawn);
      }
    }
  }

  /** The turn has stopped and parked its input. What somebody waits for goes back to them (P3). */
  private void stopped(EndReason reason) {
    NotInserted fate =
        new NotInserted(
            reason.isCancellation() ? Cause.CANCELLED : Cause.TURN_STOPPED,
            reason.isCancellation()
                ? "The turn was cancelled before this prompt was delivered"
                : "The turn stopped ("
                    + Json.nameOf(reason)
                    + ") before this prompt was delivered");
    // At a shutdown the sender may have gone, and would never hear that the prompt is theirs again.
    boolean shutdown = reason == EndReason.SHUTDOWN;
    for (PostedPrompt prompt : List.copyOf(stored)) {
      if (takeOut(prompt, !shutdown && prompt.isAwaited())) {
        prompt.leaveBehind(shutdown ? PARKED_AT_SHUTDOWN : fate);
      }
    }
    while (!waitingForIdle.isEmpty()) {
      waitingForIdle.remove().drop(fate);
    }
  }

  /**
   * Stops following a prompt that is in the queue. False for an opening prompt and for a command
   * that has started, which enter the conversation in any case.
   */
  private boolean takeOut(PostedPrompt prompt, boolean discard) {
    try {
      if (inputOf(prompt).filter(input -> input.stage() != Input.Stage.CLAIMED).isEmpty()) {
        return false;
      } else if (discard) {
        var unused = inbox.drop(prompt.sent().input());
      }
    } catch (Refusal unavailable) {
      return false; // It is still in the queue, so it is answered by what happens to it there.
    }
    unwatch(prompt);
    return true;
  }

  private void watch(PostedPrompt prompt) {
    if (subscription == null) {
      subscription = journal.subscribe(this::observe);
    }
    stored.add(prompt);
  }

  private void observe(Event event) {
    if (event.body() instanceof Event.Delta) {
      return;
    }
    for (PostedPrompt prompt : List.copyOf(stored)) {
      MessageId message = prompt.insertedBy(event).orElse(null);
      if (message != null) {
        unwatch(prompt);
        prompt.insert(message);
      } else if (event.body() instanceof Event.InputChanged changed
          && changed.input().id().equals(prompt.sent().input())
          && changed.input().state() == Input.State.DISCARDED) {
        unwatch(prompt);
        prompt.drop(new NotInserted(Cause.CANCELLED, "The prompt was dropped from the queue"));
      } else if (event.body() instanceof Event.TurnEnded && turns.unansweredTurn().isEmpty()) {
        unwatch(prompt);
        prompt.leaveBehind(PARKED_BY_STORE);
      }
    }
  }

  private void unwatch(PostedPrompt prompt) {
    stored.remove(prompt);
    if (stored.isEmpty() && subscription != null) {
      subscription.close();
      subscription = null;
    }
  }

  private Stream<PostedPrompt> unsettled() {
    return Stream.concat(stored.stream(), waitingForIdle.stream());
  }

  private Optional<Input> inputOf(PostedPrompt prompt) {
    return inbox.find(prompt.sent().input());
  }

  /** Looks on every branch: a message that was undone has still been inserted. */
  private Optional<Event> insertionOf(PostedPrompt prompt) {
    try (Cursor cursor = journal.cursor(prompt.sent().after(), Cursor.Reader.LOCAL)) {
      return Stream.iterate(cursor.poll(), Objects::nonNull, last -> cursor.poll())
          .filter(event -> prompt.insertedBy(event).isPresent())
          .findFirst();
    }
  }

  private boolean needsIdleness(PostedPrompt prompt) {
    return turns.isReserved()
        || (Typed.read(prompt.sent().content()) instanceof Typed.Slash
            && turns.unansweredTurn().isPresent());
  }

  private static boolean isAnsweredAtOnce(PostedPrompt prompt) {
    return Typed.read(prompt.sent().content()) instanceof Typed.Slash slash
        && slash.worksDuringTurn();
  }
}
