package dev.midturn.session.child;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.history.Entry;
import dev.midturn.port.ChildAgent;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.Budgets;
import dev.midturn.session.turn.Meter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A child's work, and the terms on which it does it.
 *
 * @param parentMeter the turn whose budgets it spends (C6)
 * @param maxRequests a limit of its own, besides those budgets
 * @param background what midturn tells it before the task, if not the usual
 * @param form what it must end with, if not with an answer in words
 */
public record Assignment(
    ChildAgent.Task task,
    Meter parentMeter,
    int maxRequests,
    @Nullable String background,
    @Nullable Form<?> form) {
  private static final String BRIEFING =
      """
      You are a child agent: another agent has given you the task below, and sees only your last \
      answer, so make that a whole report. Other agents may be changing the same files, so keep to \
      your task. Your jobs end when you do.""";

  public Budgets budgets() {
    return new Budgets(maxRequests, null, null, null);
  }

  public List<Entry> opening(SessionId parent) {
    return List.of(
        new Entry.Note(requireNonNullElse(background, BRIEFING)),
        new Entry.Instruction(parent, task.text()));
  }
}
