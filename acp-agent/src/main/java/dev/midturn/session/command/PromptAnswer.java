package dev.midturn.session.command;

import dev.midturn.concurrent.Daemons;
import dev.midturn.history.Entry;
import dev.midturn.history.Spending;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Tables;
import dev.midturn.journal.Journal;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import dev.midturn.session.Turn;
import dev.midturn.session.turn.TurnLoop;
import dev.midturn.session.turn.Turns;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The two ways to answer one prompt: with words of midturn's own, or with a turn. */
final class PromptAnswer {
  private final Journal journal;
  private final Delivery delivery;
  private final Turns turns;
  private final List<ContentBlock> prompt;
  private final Sender sender;
  private final List<String> notices = new ArrayList<>();

  PromptAnswer(
      Journal journal, Delivery delivery, Turns turns, List<ContentBlock> prompt, Sender sender) {
    this.journal = journal;
    this.delivery = delivery;
    this.turns = turns;
    this.prompt = prompt;
    this.sender = sender;
  }

  /** Refuses the prompt if a turn is open. */
  void requireIdle() {
    turns.requireIdle();
    turns.recordEnd();
  }

  /** Says {@code text} first, whichever way the prompt is answered. */
  void mention(String text) {
    notices.add(text);
  }

  boolean canAsk() {
    return sender.canBeAsked();
  }

  Turn say(String text) {
    Turn answer = take();
    finish(answer, text, Outcome.of(EndReason.COMPLETED));
    return answer;
  }

  /** Answers with what {@code work} says. It runs with the session reserved, and not locked. */
  Turn sayLater(Supplier<String> work) {
    Consumer<Runnable> release = turns.reserve();
    Turn answer = take();
    Daemons.start("undo", () -> release.accept(conclusionOf(work, answer)));
    return answer;
  }

  private Runnable conclusionOf(Supplier<String> work, Turn answer) {
    try {
      String text = work.get();
      return () -> finish(answer, text, Outcome.of(EndReason.COMPLETED));
    } catch (RuntimeException | Error e) { // Whatever happens, the prompt gets its answer (S7).
      String text = (e instanceof Refusal ? e.getMessage() : "Internal error: " + e) + ".";
      boolean nothingToDo = e instanceof Refusal it && it.reason() == Refusal.Reason.INVALID;
      Outcome outcome =
          nothingToDo
              ? Outcome.of(EndReason.COMPLETED)
              : new Outcome(EndReason.INTERNAL_ERROR, text, Spending.NONE);
      return () -> finish(answer, text, outcome);
    }
  }

  private Turn take() {
    Turn answer = turns.next();
    journal.append(
        new Event.PromptTaken(answer.id(), false, sender.tags(), ContentBlock.display(prompt)));
    return answer;
  }

  private void finish(Turn answer, String text, Outcome outcome) {
    mention(text);
    tell(answer.id());
    journal.append(answer.id(), new Event.CommandAnswered(answer.id()));
    journal.save();
    answer.outcome().complete(outcome);
  }

  /** Opens a turn that starts with {@code opening} in history. */
  Turn start(TurnLoop.Start start, Entry... opening) {
    return open(
        start, opening.length > 0, (tables, turn) -> delivery.open(tables, turn, List.of(opening)));
  }

  /** Opens a turn for a command that leaves no message in history. */
  Turn start(TurnLoop.Start start, BiConsumer<Tables, TurnId> opener) {
    return open(start, false, opener);
  }

  /**
   * Opens a turn that runs {@code typed}, a {@code !} command, and reports the input made of it.
   */
  Turn run(String typed, Consumer<Input> queued) {
    return open(
        TurnLoop.Start.DELIVER,
        true,
        (tables, turn) ->
            queued.accept(delivery.openWithCommand(tables, turn, typed, sender.input())));
  }

  private Turn open(
      TurnLoop.Start start, boolean entersHistory, BiConsumer<Tables, TurnId> opener) {
    Turn turn =
        turns.start(
            start,
            sender.tags(),
            entersHistory ? null : ContentBlock.display(prompt),
            opener.andThen(sender.alongside()));
    tell(turn.id());
    return turn;
  }

  private void tell(TurnId turn) {
    notices.forEach(
        text -> journal.append(turn, new Event.Notice(text, Event.Notice.Topic.ANSWER)));
  }
}
