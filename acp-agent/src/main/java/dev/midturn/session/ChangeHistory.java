package dev.midturn.session;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Refusal;
import dev.midturn.journal.JournalEntry;
import dev.midturn.journal.StoredJournal;
import dev.midturn.port.Checkpoints;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.TurnId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the turns on a conversation's path have changed in files. It reads only what is stored, so
 * it works whichever process owns the session.
 */
public final class ChangeHistory {
  private record TurnChanges(String prompt, List<Event.ChangesBegun> begun) {}

  private final Checkpoints checkpoints;
  private final List<TurnChanges> turns;

  ChangeHistory(StoredJournal journal, Checkpoints checkpoints) {
    this.checkpoints = checkpoints;
    Map<TurnId, TurnChanges> byTurn = new LinkedHashMap<>();
    journal.alongPath(
        List.of(JournalEntry.SAID, JournalEntry.kindOf(Event.ChangesBegun.class)),
        row ->
            Optional.ofNullable(row.turn())
                .ifPresent(turn -> byTurn.merge(turn, read(row.entry()), ChangeHistory::joined)));
    this.turns = List.copyOf(byTurn.values());
  }

  public int turnCount() {
    return turns.size();
  }

  /** The user's first message in a turn, which counts from 1. Empty if it had none. */
  public String promptOf(int turn) {
    return turn(turn).prompt();
  }

  public Checkpoints.Comparison ofTurn(int turn) {
    return compare(turn(turn).begun());
  }

  public Checkpoints.Comparison ofSession() {
    return compare(turns.stream().flatMap(turn -> turn.begun().stream()).toList());
  }

  private TurnChanges turn(int number) {
    if (number < 1 || number > turns.size()) {
      throw Refusal.invalid(
          "There is no turn " + number + "; the conversation has " + turns.size());
    }
    return turns.get(number - 1);
  }

  private Checkpoints.Comparison compare(List<Event.ChangesBegun> begun) {
    List<Checkpoints.Changes> recorded =
        begun.stream()
            .flatMap(event -> Stream.ofNullable(event.recording()))
            .<Checkpoints.Changes>map(Checkpoints.Recorded::new)
            .toList();
    try {
      Checkpoints.Comparison found =
          recorded.isEmpty()
              ? new Checkpoints.Comparison(List.of(), true)
              : checkpoints.compare(recorded);
      return new Checkpoints.Comparison(
          found.files(), found.complete() && recorded.size() == begun.size());
    } catch (Checkpoints.Unavailable e) {
      throw Refusal.unavailable("The changes cannot be read: " + e.getMessage(), e);
    }
  }

  private static TurnChanges read(JournalEntry row) {
    List<Event.ChangesBegun> begun = new ArrayList<>();
    String prompt = "";
    if (!(row instanceof JournalEntry.Said said)) {
      begun.add((Event.ChangesBegun) row.events().get(0));
    } else if (said.entry() instanceof Entry.User user) {
      prompt = ContentBlock.display(user.content());
    } else if (said.entry() instanceof Entry.Shell shell) {
      prompt = shell.typed();
    }
    return new TurnChanges(prompt, begun);
  }

  private static TurnChanges joined(TurnChanges soFar, TurnChanges next) {
    soFar.begun().addAll(next.begun());
    return soFar.prompt().isEmpty() ? new TurnChanges(next.prompt(), soFar.begun()) : soFar;
  }
}
