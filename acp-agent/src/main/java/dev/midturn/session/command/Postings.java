package dev.midturn.session.command;

import dev.midturn.inbox.Contents;
import dev.midturn.inbox.EndReason;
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
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Event;
import dev.midturn.session.Posting;
import dev.midturn.session.Posting.Cause;
import dev.midturn.session.Posting.Inserted;
import dev.midturn.session.Posting.NotInserted;
import dev.midturn.session.Subscription;
import dev.midturn.session.Turn;
import dev.midturn.session.state.SessionState;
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
 * Prompts that are taken whether or not the session is busy, and are answered when they enter the
 * conversation (P1 to P7). It is used in the session's order.
 */
public final class Postings {
  private final Store store;
  private final SessionId id;
  private final SessionState session;
  private final Turns turns;
  private final Prompts prompts;

  /** Those that are in the store: as input, or as the opening of a turn. */
  private final List<PostedPrompt> stored = new ArrayList<>();

  /** A slash command that needs an idle session, and those that came after it. */
  private final Deque<PostedPrompt> waitingForIdle = new ArrayDeque<>();

  private @Nullable Subscription subscription;

  public Postings(Store store, SessionState session, Turns turns, Prompts prompts) {
    this.store = store;
    this.id = session.settings().session();
    this.session = session;
    this.turns = turns;
    this.prompts = prompts;
    turns.whenStopped(this::stopped);
  }

  /** {@code input} is the id that the prompt gets if it goes through the queue. */
  public Posting post(List<ContentBlock> content, @Nullable String key, InputId input) {
    Contents.check(content);
    turns.recordEnd();
    PostedPrompt earlier = key == null ? null : earlier(key).orElse(null);
    if (earlier != null && !earlier.sent().content().equals(content)) {
      throw new Refusal(
          Refusal.Reason.INVALID,
          "This idempotencyKey was used for another prompt; a new prompt needs a new key");
    }
    PostedPrompt prompt =
        earlier == null
            ? new PostedPrompt(
                key, new KeyedPrompt(content, session.journal().snapshot().settled(), input, null))
            : earlier;
    Posting posting =
        new Posting(prompt.await(), () -> session.order().run(() -> withdraw(prompt)));
    if (earlier == null) {
      takeInTurn(prompt);
    } else if (unsettled().noneMatch(prompt::equals)) {
      takeOver(prompt);
    }
    return posting;
  }

  /** What a key stands for. One whose prompt was discarded stands for nothing (P3). */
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
                                .orElseGet(() -> messageOf(prompt).isPresent())));
  }

  /** Answers a retry whose first attempt is settled, or was made to a process that has ended. */
  private void takeOver(PostedPrompt prompt) {
    Input input = inputOf(prompt).filter(it -> it.state() == Input.State.ACCEPTED).orElse(null);
    if (input == null) {
      prompt.settle(new Inserted(messageOf(prompt).orElseThrow()));
      return;
    }
    // In a backlog it would be overtaken by the prompts that come after it (P1).
    if (input.isParked() || input.stage() == Input.Stage.BACKLOG) {
      BiConsumer<Tables, TurnId> requeue =
          (tables, turn) -> session.delivery().requeue(tables, turn, input.id());
      TurnId open = turns.openTurn().orElse(null);
      if (open == null) {
        var unused = turns.start(TurnLoop.Start.DELIVER, Map.of(), null, requeue);
      } else {
        store.change(tables -> requeue.accept(tables, open));
      }
    }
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
    KeyedPrompt sent = prompt.sent();
    if (turns.openTurn().isPresent() && !isAnsweredAtOnce(prompt)) {
      var unused =
          session
              .inbox()
              .submit(
                  new Submission(
                          sent.input(), null, Mode.STEER, sent.content(), Submission.Reading.TYPED)
                      .fromPerson(),
                  tables -> remember(tables, prompt, sent));
      session.approvals().sentFromHere(sent.content());
      watch(prompt);
      return;
    }
    Typed meaning = Typed.read(sent.content());
    Turn turn =
        prompts.send(
            sent.content(),
            meaning,
            new Sender(
                Map.of(),
                sent.input(),
                (tables, opened) -> remember(tables, prompt, prompt.openingOf(opened))));
    prompt.opened(turn.id());
    if (turn.outcome().isDone()) {
      rememberAnswered(prompt);
    }
    // A command that leaves no message has had its only event already.
    Optional<MessageId> shown =
        meaning instanceof Typed.Words ? Optional.empty() : messageOf(prompt);
    shown.ifPresentOrElse(message -> prompt.settle(new Inserted(message)), () -> watch(prompt));
  }

  private void remember(Tables tables, PostedPrompt prompt, KeyedPrompt sent) {
    String key = prompt.key();
    if (key != null) {
      tables.promptKeys().put(id, key, sent);
    }
  }

  /** A command that was answered at once opened no turn, and so had no transaction. */
  private void rememberAnswered(PostedPrompt prompt) {
    try {
      if (prompt.key() != null) {
        store.change(tables -> remember(tables, prompt, prompt.sent()));
      }
    } catch (Refusal unavailable) {
      session.journal().notice(unavailable.getMessage()); // It has run, so it is not refused.
    }
  }

  private void withdraw(PostedPrompt prompt) {
    NotInserted withdrawn = new NotInserted(Cause.CANCELLED, "The prompt was withdrawn");
    if (waitingForIdle.remove(prompt)) {
      prompt.settle(withdrawn);
      takeWaiting();
    } else if (stored.contains(prompt)) {
      takeOut(prompt, true, withdrawn);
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
    for (PostedPrompt prompt : List.copyOf(stored)) {
      if (reason == EndReason.SHUTDOWN) { // Its sender may have gone, and never hear the answer.
        takeOut(
            prompt,
            false,
            new NotInserted(
                Cause.PARKED,
                "The agent stopped before this prompt was delivered. It is parked, and a retry with its idempotencyKey delivers it"));
      } else {
        takeOut(prompt, prompt.isAwaited(), fate);
      }
    }
    while (!waitingForIdle.isEmpty()) {
      waitingForIdle.remove().settle(fate);
    }
  }

  /** An opening prompt, and a command that has started, enter the conversation in any case. */
  private void takeOut(PostedPrompt prompt, boolean discard, NotInserted fate) {
    try {
      if (inputOf(prompt).filter(input -> input.stage() != Input.Stage.CLAIMED).isPresent()) {
        if (discard) {
          var unused = session.inbox().drop(prompt.sent().input());
        }
        settle(prompt, fate);
      }
    } catch (Refusal unavailable) {
      // It is still in the queue, so it is answered by what happens to it there.
    }
  }

  private void watch(PostedPrompt prompt) {
    if (subscription == null) {
      subscription = session.journal().subscribe(this::observe);
    }
    stored.add(prompt);
  }

  private void observe(Event event) {
    if (event.body() instanceof Event.Delta) {
      return;
    }
    for (PostedPrompt prompt : List.copyOf(stored)) {
      prompt.insertedBy(event).ifPresent(message -> settle(prompt, new Inserted(message)));
      if (event.body() instanceof Event.InputChanged changed
          && changed.input().id().equals(prompt.sent().input())
          && changed.input().state() == Input.State.DISCARDED) {
        settle(prompt, new NotInserted(Cause.CANCELLED, "The prompt was dropped from the queue"));
      } else if (event.body() instanceof Event.TurnEnded && turns.unansweredTurn().isEmpty()) {
        settle(
            prompt,
            new NotInserted(
                Cause.PARKED,
                "The store failed before this prompt was delivered. Retry it with its idempotencyKey"));
      }
    }
  }

  private void settle(PostedPrompt prompt, Posting.Fate fate) {
    stored.remove(prompt);
    if (stored.isEmpty() && subscription != null) {
      subscription.close();
      subscription = null;
    }
    prompt.settle(fate);
  }

  private Stream<PostedPrompt> unsettled() {
    return Stream.concat(stored.stream(), waitingForIdle.stream());
  }

  private Optional<Input> inputOf(PostedPrompt prompt) {
    return session.inbox().find(prompt.sent().input());
  }

  /** Looks on every branch: a message that was undone has still been inserted. */
  private Optional<MessageId> messageOf(PostedPrompt prompt) {
    try (Cursor cursor = session.journal().cursor(prompt.sent().after(), Cursor.Reader.LOCAL)) {
      return Stream.iterate(cursor.poll(), Objects::nonNull, last -> cursor.poll())
          .flatMap(event -> prompt.insertedBy(event).stream())
          .findFirst();
    }
  }

  private boolean needsIdleness(PostedPrompt prompt) {
    return Typed.read(prompt.sent().content()) instanceof Typed.Slash
        && turns.unansweredTurn().isPresent();
  }

  private static boolean isAnsweredAtOnce(PostedPrompt prompt) {
    return Typed.read(prompt.sent().content()) instanceof Typed.Slash slash
        && slash.worksDuringTurn();
  }
}
