package dev.midturn.front.acp.view;

import static java.util.Objects.requireNonNull;

import dev.midturn.inbox.Child;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.ChildStatus;
import dev.midturn.session.Event;
import dev.midturn.session.guest.Guest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Shows each child as a session of its own, to a client that takes {@code subagent_update}. */
final class ChildViews implements ChildDisplay {
  private final SessionId parent;
  private final Viewer viewer;
  private final Updates updates;
  private final ToolRows rows;
  private final Map<SessionId, ChildStatus> announced = new HashMap<>();
  private final Map<SessionId, SessionView> views = new ConcurrentHashMap<>();
  private volatile boolean closed;

  ChildViews(SessionId parent, Viewer viewer, Updates updates, ToolRows rows) {
    this.parent = parent;
    this.viewer = viewer;
    this.updates = updates;
    this.rows = rows;
  }

  @Override
  public void started(Child child, boolean replayed) {
    introduce(child.id());
  }

  @Override
  public void atWork(List<ChildStatus> descendants) {
    for (ChildStatus status : descendants) {
      if (status.child().parent().equals(parent)) {
        introduce(status.child().id());
        if (status.outcome() == null && views.containsKey(status.child().id())) {
          announce(status);
        }
      }
    }
    // Only an owner that has died leaves a child out with no word of its end.
    for (SessionId id : List.copyOf(views.keySet())) {
      if (descendants.stream().noneMatch(status -> status.child().id().equals(id))) {
        viewer.host().child(id).filter(it -> it.outcome() != null).ifPresent(this::ended);
      }
    }
  }

  /** The child's last updates are written before its parent is said to have heard of its end. */
  @Override
  public void ended(ChildStatus child) {
    introduce(child.child().id());
    finish(child.child().id());
    announce(child);
  }

  @Override
  public void said(Event.AgentMessage message) {
    introduce(message.sender());
    boolean fromAbove =
        viewer
            .host()
            .child(parent)
            .filter(own -> own.child().parent().equals(message.sender()))
            .isPresent();
    // A fork has the reports of another session's children, which this client cannot be shown.
    if (fromAbove || announced.containsKey(message.sender())) {
      updates.agentMessage(message);
    }
  }

  @Override
  public void reset() {
    List.copyOf(views.keySet()).forEach(id -> requireNonNull(views.remove(id)).close());
    announced.clear();
  }

  @Override
  public Optional<SessionView> viewOf(SessionId descendant) {
    return Optional.ofNullable(views.get(descendant))
        .or(() -> views.values().stream().flatMap(it -> it.viewOf(descendant).stream()).findAny());
  }

  @Override
  public void close() {
    closed = true;
    views.values().forEach(SessionView::close);
  }

  /** Announces a child that the client does not know, and shows it all that the child has done. */
  private void introduce(SessionId id) {
    ChildStatus status = announced.containsKey(id) ? null : viewer.host().child(id).orElse(null);
    if (status == null || !status.child().parent().equals(parent)) {
      return;
    }
    announce(status);
    Optional.ofNullable(status.child().row()).ifPresent(row -> rows.link(row, id));
    SessionView view = SessionView.ofChild(viewer.host().watch(id), viewer);
    views.put(id, view);
    view.feed().drained().join();
    if (status.outcome() != null || closed) {
      finish(id);
    }
  }

  private void finish(SessionId id) {
    SessionView view = views.remove(id);
    if (view != null) {
      if (view.session() instanceof Guest guest) {
        guest.readToTheEnd();
      }
      view.feed().drained().join();
      view.close();
    }
  }

  private void announce(ChildStatus status) {
    if (!status.equals(announced.put(status.child().id(), status))) {
      updates.child(status);
    }
  }
}
