package dev.midturn.session.turn;

import dev.midturn.inbox.Inbox;
import dev.midturn.session.state.History;
import dev.midturn.session.state.SessionSettings;
import java.util.ArrayList;
import java.util.List;

/** Tells the user what a stopped turn has left behind (S4, S6). Used in the session's order. */
public final class Reminders {
  private final Inbox inbox;
  private final History history;
  private final SessionSettings settings;
  private List<String> recovery;

  public Reminders(Inbox inbox, History history, SessionSettings settings, List<String> recovery) {
    this.inbox = inbox;
    this.history = history;
    this.settings = settings;
    this.recovery = recovery;
  }

  /** What opening the session found, until a turn has run since, and what waits in it. */
  public List<String> all() {
    List<String> all = new ArrayList<>(recovery);
    settings.modelChange().ifPresent(all::add);
    all.addAll(aboutInput());
    return all;
  }

  public List<String> aboutRecovery() {
    return recovery;
  }

  void forgetRecovery() {
    recovery = List.of();
  }

  List<String> aboutInput() {
    List<String> reminders = new ArrayList<>();
    long parked = inbox.queue().parkedCount();
    if (history.unanswered().filter(message -> message.inputId() != null).isPresent()) {
      reminders.add(
          "Your last message is in the conversation but was left unanswered."
              + (parked == 0 ? " `/queue resume` asks the model again." : ""));
    }
    if (parked > 0) {
      reminders.add(
          (parked == 1
                  ? "1 input is parked and will not run by itself"
                  : parked + " inputs are parked and will not run by themselves")
              + ". Use `/queue` to list, `/queue resume` to deliver, or `/queue clear` to discard.");
    }
    return reminders;
  }
}
