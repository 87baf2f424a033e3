package dev.midturn.session.command;

import dev.midturn.history.Entry;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Tables;
import dev.midturn.journal.Journal;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import dev.midturn.session.Turn;
import dev.midturn.session.state.SessionState;
import dev.midturn.session.turn.TurnLoop;
import dev.midturn.session.turn.Turns;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** The two ways to answer one prompt: at once with words of midturn's own, or with a turn. */
final class PromptAnswer {
  private final SessionState session;
  private final Turns turns;
  private final List<ContentBlock> prompt;
  private final Sender sender;
  private final List<String> notices = new ArrayList<>();

  PromptAnswer(SessionState session, Turns turns, List<ContentBlock> prompt, Sender sender) {
    this.session = session;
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

  Turn say(String text) {
    Turn answer = Turn.next(session.clock());
    Journal journal = session.journal();
    journal.append(
        new Event.PromptTaken(answer.id(), false, sender.tags(), ContentBlock.display(prompt)));
    mention(text);
    tell(answer.id());
    journal.append(answer.id(), new Event.CommandAnswered(answer.id()));
    journal.save();
    answer.outcome().complete(Outcome.of(EndReason.COMPLETED));
    return answer;
  }

  /** Opens a turn that starts with {@code opening} in history. */
  Turn start(TurnLoop.Start start, Entry... opening) {
    return open(
        start,
        opening.length > 0,
        (tables, turn) -> session.delivery().open(tables, turn, List.of(opening)));
  }

  /** Opens a turn for a command that leaves no message in history. */
  Turn start(TurnLoop.Start start, BiConsumer<Tables, TurnId> opener) {
    return open(start, false, opener);
  }

  /** Opens a turn that runs {@code typed}, a {@code !} command. */
  Turn run(String typed) {
    return open(
        TurnLoop.Start.DELIVER,
        true,
        (tables, turn) -> session.delivery().openWithCommand(tables, turn, typed, sender.input()));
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
        text -> session.journal().append(turn, new Event.Notice(text, Event.Notice.Topic.ANSWER)));
  }
}
