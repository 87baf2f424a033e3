package dev.midturn.session.command;

import dev.midturn.history.Entry;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Tables;
import dev.midturn.journal.Journal;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import dev.midturn.session.Turn;
import dev.midturn.session.state.SessionState;
import dev.midturn.session.turn.TurnLoop;
import dev.midturn.session.turn.Turns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** The two ways to answer one prompt: at once with words of midturn's own, or with a turn. */
final class PromptAnswer {
  private final SessionState session;
  private final Turns turns;
  private final Map<String, String> tags;
  private final List<String> notices = new ArrayList<>();

  PromptAnswer(SessionState session, Turns turns, Map<String, String> tags) {
    this.session = session;
    this.turns = turns;
    this.tags = tags;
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
    journal.append(new Event.PromptTaken(answer.id(), false, tags));
    mention(text);
    tell(answer.id());
    journal.append(answer.id(), new Event.CommandAnswered(answer.id()));
    journal.save();
    answer.outcome().complete(Outcome.of(EndReason.COMPLETED));
    return answer;
  }

  /** Opens a turn that starts with {@code opening} in history. */
  Turn start(TurnLoop.Start start, Entry... opening) {
    return start(start, (tables, turn) -> session.delivery().open(tables, turn, List.of(opening)));
  }

  Turn start(TurnLoop.Start start, BiConsumer<Tables, TurnId> opener) {
    Turn turn = turns.start(start, tags, opener);
    tell(turn.id());
    return turn;
  }

  private void tell(TurnId turn) {
    notices.forEach(text -> session.journal().append(turn, new Event.Notice(text)));
  }
}
