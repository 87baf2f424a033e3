package dev.midturn.front.acp.view;

import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.content.PlanEntry;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.session.ChildStatus;
import dev.midturn.session.Event;
import dev.midturn.session.Options;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** How one version of ACP words what a view shows. It is called on the view's feed. */
public interface Updates {
  void text(Event.TextDelta delta);

  void thought(Event.ThoughtDelta delta);

  /** {@code drawn} if this client has sent the message, and so may have drawn it itself. */
  void user(Event.UserMessage message, boolean drawn);

  /** The client has just sent a message. */
  default void drawnByClient() {}

  /** Words of midturn's own, in Markdown, as a message. */
  void say(MessageId id, String text);

  /** Only for a client that takes notices. */
  void notice(SessionUpdate.Severity severity, String text);

  /** Only for a client that takes compaction updates. */
  void compaction(SessionUpdate.Compaction update);

  void addRow(Row row);

  void changeRow(Row row);

  /** A question is about to be put to the client. */
  default void awaitsUser() {}

  /** Cancelling the answer withdraws the question. */
  CompletableFuture<Permission.Response> ask(Row row, List<Permission.Option> options);

  /**
   * Whether the outcome "cancelled" of a question stops the turn, or only dismisses the question.
   */
  boolean dismissalCancelsTurn();

  /** Whether every client hears how a turn has ended, and not only the one that sent its prompt. */
  boolean reportsEndings();

  /**
   * Whether a client that resumes without a replay is shown the response or the call in progress.
   */
  boolean retellsStepOnJoin();

  void plan(List<PlanEntry> entries);

  void usage(long used, long size, SessionUpdate.@Nullable Cost cost);

  void options(Options options);

  void title(String title);

  /** Only for a client that shows child sessions. */
  void child(ChildStatus status);

  /** Only for a client that shows child sessions. */
  void agentMessage(Event.AgentMessage message);

  /** Follows the session's work by one more event, for a version that reports its state. */
  default void follow(Event event) {}

  /** A replay begins. Until {@link #joined}, the client may have seen the updates before. */
  default void replaying() {}

  /** All of history has been shown. */
  default void replayed() {}

  /** The client has just been answered, and so knows the session. */
  default void greeted(Options options, List<SessionUpdate.Command> commands) {}

  /** These jobs run as the client joins. */
  default void knowJobs(List<Event.JobRow> running) {}

  /** Tells a client that joins whether a turn is {@code running}, and is {@code asking}. */
  default void joined(boolean running, boolean asking) {}
}
