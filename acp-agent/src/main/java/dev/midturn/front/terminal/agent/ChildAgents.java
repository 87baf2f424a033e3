package dev.midturn.front.terminal.agent;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.transcript.ChildTranscript;
import dev.midturn.port.Excerpt;
import dev.midturn.protocol.acp.ChildUpdate;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.client.AgentTree;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.v2.UpdateV2;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The children of the session on the screen, as far as the agent has reported them. */
public final class ChildAgents {
  /** {@code number} is what the user calls it by. {@code unread} counts the input that waits. */
  public record Listed(int number, AgentTree.Node node, int unread) {
    /** What it is doing or how it has ended, and what it has cost. */
    public String detail() {
      ChildUpdate.Progress progress = node.progress();
      Double cost = progress.cost();
      return Stream.of(
              doing(),
              unread == 0 || !node.isWorking() ? "" : unread + " unread",
              cost != null
                  ? SessionFacts.price(new SessionUpdate.Cost(cost, "USD"))
                  : progress.tokens() == 0 ? "" : Rows.count(progress.tokens(), "token"))
          .filter(part -> !part.isEmpty())
          .collect(joining(Rows.SEPARATOR));
    }

    public String label() {
      return "  ".repeat(node.depth() - 1) + number + " " + node.title();
    }

    private String doing() {
      UpdateV2.StopReason stop = node.state().stopReason();
      if (node.state().state() == UpdateV2.Activity.REQUIRES_ACTION) {
        return "waiting for you";
      } else if (node.isWorking() || stop == null) {
        return Excerpt.abbreviate(node.progress().activity(), ACTIVITY_CHARS);
      }
      return switch (stop) {
        case END_TURN -> "finished";
        case CANCELLED -> "stopped";
        default -> "failed";
      };
    }
  }

  private static final int ACTIVITY_CHARS = 36;

  private static final class Known {
    final int number;
    final ChildTranscript transcript;
    int unread;

    Known(int number, ChildTranscript transcript) {
      this.number = number;
      this.transcript = transcript;
    }
  }

  private final IntSupplier width;
  private final Map<SessionId, Known> known = new HashMap<>();
  private AgentTree tree = new AgentTree();
  private @Nullable SessionId root;
  private Consumer<SessionId> onChange = child -> {};

  public ChildAgents(IntSupplier width) {
    this.width = width;
  }

  public boolean includes(SessionId session) {
    return known.containsKey(session);
  }

  /** Takes any update of the session on the screen, or of one of its descendants. */
  public void take(SessionId session, SessionUpdate update) {
    if (includes(session)) {
      transcript(session).show(update, tree.find(session).orElseThrow().parent());
      onChange.accept(session);
    } else if (!session.equals(root)) {
      root = session;
      tree = new AgentTree();
      known.clear();
    }
    if (update instanceof SessionUpdate.Subagent child) {
      known.putIfAbsent(child.sessionId(), new Known(known.size() + 1, new ChildTranscript(width)));
      if (!tree.apply(session, child).isWorking()) {
        transcript(child.sessionId()).end();
        onChange.accept(child.sessionId());
      }
    }
  }

  public void queueChanged(MidturnInput.QueueUpdate update) {
    requireNonNull(known.get(update.sessionId())).unread =
        update.steering().size() + update.followUp().size();
  }

  /** {@code listener} hears when a child's transcript has grown. It replaces any earlier one. */
  public void whenChanged(Consumer<SessionId> listener) {
    onChange = listener;
  }

  /** Oldest first, each followed by its own children. */
  public List<Listed> all() {
    return root == null ? List.of() : tree.below(root).stream().map(this::listed).toList();
  }

  public List<Listed> working() {
    return all().stream().filter(child -> child.node().isWorking()).toList();
  }

  public ChildTranscript transcript(SessionId child) {
    return requireNonNull(known.get(child)).transcript;
  }

  /** A child's question, with its name in front and on a row that the root cannot have. */
  public Permission.Request named(Permission.Request question) {
    SessionUpdate.ToolCallFields call = question.toolCall();
    boolean isCommand = call.kind() == ToolKind.EXECUTE;
    String name = tree.find(question.sessionId()).orElseThrow().title();
    return new Permission.Request(
        question.sessionId(),
        new SessionUpdate.ToolCallFields(
            new ToolCallId(question.sessionId() + "_" + call.toolCallId()),
            "Agent “" + name + "”: " + (isCommand ? "$ " : "") + call.title(),
            isCommand ? ToolKind.OTHER : call.kind(),
            call.content(),
            call.locations(),
            call.rawInput()),
        question.options());
  }

  private Listed listed(AgentTree.Node node) {
    Known child = requireNonNull(known.get(node.id()));
    return new Listed(child.number, node, child.unread);
  }
}
