package dev.midturn.front.acp.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.midturn.history.Spending;
import dev.midturn.inbox.Child;
import dev.midturn.inbox.EndReason;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.ChildStatus;
import dev.midturn.session.Outcome;
import dev.midturn.session.SessionHost;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Shows each descendant as one row, whose title says what it is doing, to a client that knows no
 * child sessions. A child that a call of this session has started has the row of that call.
 */
final class ChildRows implements ChildDisplay {
  private final SessionId session;
  private final SessionHost host;
  private final Updates updates;
  private final Map<SessionId, String> titles = new HashMap<>();
  private List<ChildStatus> working = List.of();

  ChildRows(SessionId session, SessionHost host, Updates updates) {
    this.session = session;
    this.host = host;
    this.updates = updates;
  }

  @Override
  public void started(Child child, boolean replayed) {
    if (!replayed) {
      show(child, "Starting");
      working =
          Stream.concat(
                  working.stream(),
                  Stream.of(new ChildStatus(child, "Starting", false, Spending.NONE, null)))
              .toList();
    }
  }

  @Override
  public void atWork(List<ChildStatus> descendants) {
    Set<SessionId> ids = descendants.stream().map(it -> it.child().id()).collect(toSet());
    working.stream()
        .map(it -> it.child().id())
        .filter(id -> !ids.contains(id))
        .forEach(id -> host.child(id).ifPresent(this::ended));
    working = descendants;
    descendants.forEach(it -> show(it.child(), it.asking() ? "Waiting for you" : it.activity()));
  }

  @Override
  public void ended(ChildStatus status) {
    Child child = status.child();
    if (titles.remove(child.id()) != null && !hasCallRow(child)) {
      Outcome outcome = requireNonNullElse(status.outcome(), Outcome.of(EndReason.SHUTDOWN));
      Row.Status unfinished =
          outcome.reason().isCancellation() ? Row.Status.CANCELLED : Row.Status.FAILED;
      updates.changeRow(
          Row.retitled(
              rowOf(child),
              title(child, ""),
              outcome.reason() == EndReason.COMPLETED ? Row.Status.COMPLETED : unfinished));
    }
  }

  @Override
  public void jobsRedrawn() {
    titles.replaceAll((id, title) -> "");
    atWork(working);
  }

  @Override
  public void reset() {
    titles.clear();
    working = List.of();
  }

  private void show(Child child, String activity) {
    String title = title(child, activity);
    String shown = titles.put(child.id(), title);
    if (shown == null && !hasCallRow(child)) {
      updates.addRow(Row.plain(rowOf(child), title, Row.Status.IN_PROGRESS, List.of()));
    }
    if (!title.equals(shown)) {
      updates.changeRow(
          Row.ofChild(rowOf(child), title, child, hasCallRow(child) ? child.job() : null));
    }
  }

  private boolean hasCallRow(Child child) {
    return child.row() != null && child.parent().equals(session);
  }

  private ToolCallId rowOf(Child child) {
    return hasCallRow(child) ? requireNonNull(child.row()) : new ToolCallId("agent_" + child.id());
  }

  private static String title(Child child, String activity) {
    return "Agent: " + child.title() + (activity.isEmpty() ? "" : " · " + activity);
  }
}
