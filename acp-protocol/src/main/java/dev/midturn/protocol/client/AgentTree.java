package dev.midturn.protocol.client;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.protocol.acp.ChildUpdate;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.v2.UpdateV2.Activity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The child agents that an agent has announced. Give it each {@link ChildUpdate} with the session
 * that it came on. To steer or cancel a child, use its id as you would any session's.
 */
public final class AgentTree {
  /**
   * One child as last reported.
   *
   * @param depth 1 for a child of the session that was asked about, 2 for a child of that
   */
  public record Node(
      SessionId id,
      SessionId parent,
      int depth,
      String title,
      ChildUpdate.State state,
      ChildUpdate.Progress progress) {
    public boolean isWorking() {
      return state.state() == Activity.RUNNING || state.state() == Activity.REQUIRES_ACTION;
    }

    private Node at(int level) {
      return new Node(id, parent, level, title, state, progress);
    }
  }

  private final Map<SessionId, Node> nodes = new LinkedHashMap<>();

  /** What the update leaves out stays as it was. */
  @CanIgnoreReturnValue
  public synchronized Node apply(SessionId parent, ChildUpdate update) {
    Node old = nodes.getOrDefault(update.sessionId(), unknown(update.sessionId(), parent));
    ChildUpdate.Meta meta = update.meta();
    Node node =
        new Node(
            old.id(),
            old.parent(),
            1,
            requireNonNullElse(update.title(), old.title()),
            requireNonNullElse(update.state(), old.state()),
            meta == null ? old.progress() : requireNonNullElse(meta.midturn(), old.progress()));
    nodes.put(node.id(), node);
    return node;
  }

  /** Empty unless {@code id} is a child. */
  public synchronized Optional<Node> find(SessionId id) {
    return Optional.ofNullable(nodes.get(id));
  }

  /** The descendants of a session, oldest first, each followed by its own. */
  public synchronized List<Node> below(SessionId session) {
    List<Node> found = new ArrayList<>();
    for (Node node : nodes.values()) {
      if (node.parent().equals(session)) {
        found.add(node);
        below(node.id()).forEach(lower -> found.add(lower.at(lower.depth() + 1)));
      }
    }
    return found;
  }

  private static Node unknown(SessionId id, SessionId parent) {
    ChildUpdate.State state = new ChildUpdate.State(Activity.UNKNOWN, null, null);
    return new Node(id, parent, 1, "Agent", state, new ChildUpdate.Progress("", 0, null));
  }
}
