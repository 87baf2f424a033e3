package dev.midturn.front.acp.view;

import dev.midturn.front.acp.Scope;
import dev.midturn.front.shared.MidturnShapes;
import dev.midturn.inbox.InputQueue;
import dev.midturn.inbox.Refusal;
import dev.midturn.journal.Feed;
import dev.midturn.journal.Journal;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.ChildStatus;
import dev.midturn.session.Event;
import dev.midturn.session.Options;
import dev.midturn.session.Posting;
import dev.midturn.session.Session;
import dev.midturn.session.SessionHandle;
import dev.midturn.session.SessionHost;
import dev.midturn.session.guest.Guest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Renders one session's journal as updates for one client. Its methods are called in the session's
 * order. What it remembers is touched only on its feed's thread.
 */
public final class SessionView {
  /** The notice that opens a replay which has left messages out. */
  private static final MessageId EARLIER = new MessageId("notice_earlier");

  private final SessionHandle session;
  private final boolean isChild;
  private final SessionHost host;
  private final Bookmark bookmark;
  private final Updates updates;
  private final Renderer renderer;

  /** This client's prompts that are not in the conversation yet. Any thread may use it. */
  private final Queue<Posting> postings = new ConcurrentLinkedQueue<>();

  private final Feed feed;
  private volatile boolean joined;

  /** Shows all that follows the event {@code after}. */
  public SessionView(SessionHandle session, Viewer viewer, long after) {
    this(session, false, viewer, after);
  }

  private SessionView(SessionHandle session, boolean isChild, Viewer viewer, long after) {
    this.session = session;
    this.isChild = isChild;
    this.host = viewer.host();
    // A client that comes back resumes only the root, and is shown the children anew.
    this.bookmark =
        new Bookmark(
            viewer.peer(),
            session.id(),
            !isChild && viewer.scope() instanceof Scope.Served served && served.keepsPosition());
    this.updates = viewer.wording().apply(bookmark);
    this.renderer = new Renderer(session, isChild, viewer, updates);
    this.feed =
        session.follow(
            after,
            viewer.scope().reader(),
            Feed.Backlog.JOINED,
            event -> {
              bookmark.reach(event.seq());
              renderer.render(event);
            });
  }

  /** Shows a child from its start. Unlike the other methods, it takes the session's lock itself. */
  static SessionView ofChild(SessionHandle child, Viewer viewer) {
    return child.inOrder(
        () -> {
          SessionView view = new SessionView(child, true, viewer, child.lastSeq());
          view.replay(
              null,
              failure ->
                  view.renderer.warn(
                      "This agent's history cannot be read. " + failure.getMessage()));
          view.tellState();
          view.remind(List.of());
          return view;
        });
  }

  /** The view of a descendant that is at work, if the client has one. */
  public Optional<SessionView> viewOf(SessionId descendant) {
    return renderer.children().viewOf(descendant);
  }

  public SessionHandle session() {
    return session;
  }

  /** The session, for what a guest cannot do. */
  public Session owned() {
    if (session instanceof Session owned) {
      return owned;
    }
    throw new Refusal(
        Refusal.Reason.SESSION_IN_USE, "Only the program that has this session open can do that");
  }

  /** What the client is told that it is; null for an owner. */
  public Sessions.@Nullable OpenedMeta role() {
    return session instanceof Guest ? Sessions.OpenedMeta.GUEST : null;
  }

  /** The client asked to join, so its leaving must change nothing (J5). */
  public void markJoined() {
    joined = true;
  }

  public boolean hasJoined() {
    return joined;
  }

  /** All that the client is sent about the session goes through this. */
  public Feed feed() {
    return feed;
  }

  /** Shows this client alone something that is not in the journal, after the events so far. */
  public void show(Consumer<Updates> what) {
    feed.then(() -> what.accept(updates));
  }

  /** This client has sent {@code input} and drawn it itself, so it needs no echo. */
  public void drew(InputId input) {
    submitted(input);
    feed.note(() -> renderer.drew(input));
  }

  /** This client sent {@code input}, so it needs no row to hear of it. */
  public void submitted(InputId input) {
    feed.note(() -> renderer.outsideRows().exempt(input));
  }

  /** This client has drawn the prompt of {@code turn}, so it needs no echo. */
  public void drew(TurnId turn) {
    feed.note(() -> renderer.drew(turn));
  }

  /** This client sent the prompt of {@code turn} and waits for its answer. */
  public void prompted(TurnId turn) {
    feed.note(() -> renderer.prompted(turn));
    drew(turn);
  }

  /** Posts a prompt that this client waits for. */
  public Posting post(List<ContentBlock> prompt, @Nullable String key) {
    InputId input = InputId.random();
    Posting posting = session.post(prompt, key, input);
    submitted(input);
    postings.add(posting);
    posting
        .inserted()
        .whenComplete(
            (fate, failure) -> {
              postings.remove(posting);
              feed.then(() -> renderer.outsideRows().forget(input));
            });
    return posting;
  }

  /** Stops the turn, and with it this client's prompts that wait for the turn to end. */
  public void cancel() {
    session.cancel();
    withdrawPrompts();
  }

  /**
   * Withdraws the last one first, because withdrawing an earlier one would let those behind it in.
   */
  public void withdrawPrompts() {
    List<Posting> held = new ArrayList<>(postings);
    Collections.reverse(held);
    held.forEach(posting -> posting.withdrawal().run());
  }

  /** The client has gone, so nothing can be handed back to it any more. */
  public void close() {
    feed.close();
    renderer.children().close();
    postings.forEach(posting -> posting.inserted().cancel(false));
    if (session instanceof Guest) {
      session.close();
    }
  }

  /** Shows history, or only its {@code lastMessages}, the latest usage and the step in progress. */
  public void replay(@Nullable Integer lastMessages, Consumer<Throwable> onFailure) {
    Journal.Snapshot now = session.snapshot();
    feed.then(
        () -> {
          try {
            updates.replaying();
            renderer.children().reset();
            long after = lastMessages == null ? 0 : session.placeBefore(lastMessages, now);
            if (after > 0) {
              updates.say(EARLIER, "Earlier messages are not shown.");
            }
            session.replay(after, now, renderer::render);
            if (!isChild) {
              updates.replayed();
            }
            session.findLast(Event.UsageChanged.class, any -> true).ifPresent(renderer::render);
          } catch (RuntimeException | OutOfMemoryError e) {
            onFailure.accept(e);
          }
        });
    showJobs();
    showChildren();
    render(now.stepSoFar());
  }

  /**
   * Shows a client that joins at the event {@code after}, with no replay, what it needs of the step
   * in progress. An open question is always among that.
   *
   * @param resumes whether the client has been shown all up to there before
   */
  public void join(long after, boolean resumes) {
    Journal.Snapshot now = session.snapshot();
    if (!resumes) {
      showJobs();
    }
    showChildren();
    render(
        !resumes && updates.retellsStepOnJoin()
            ? now.stepSoFar()
            : now.openQuestion().filter(question -> question.seq() <= after).stream().toList());
  }

  private void showJobs() {
    List<Event.JobRow> running = session.jobs();
    feed.then(() -> renderer.showJobs(running));
  }

  private void showChildren() {
    if (session.unansweredTurn().isPresent()) {
      List<ChildStatus> working = host.childrenAtWork(session.id());
      feed.then(() -> renderer.children().atWork(working));
    }
  }

  private void render(List<Event> earlier) {
    feed.then(() -> earlier.forEach(renderer::render));
  }

  /** Tells a client that has just opened the session whether it is at work. */
  public void tellState() {
    boolean running = session.unansweredTurn().isPresent();
    boolean asking = running && session.snapshot().openQuestion().isPresent();
    feed.then(() -> updates.joined(running, asking));
  }

  /** Tells a client that has just opened the session what waits in it. */
  public void remind() {
    remind(session.reminders());
  }

  private void remind(List<String> reminders) {
    InputQueue queue = session.queue();
    feed.then(
        () -> {
          reminders.forEach(text -> renderer.warn(text));
          if (queue.openTurn() != null || !queue.inputs().isEmpty()) {
            renderer.showQueue(queue);
          }
        });
  }

  /** Answers the request that opened the session, with its options and its commands. */
  public void greet(BiConsumer<Options, List<SessionUpdate.Command>> answer) {
    Options options = session.options();
    long seq = session.lastSeq();
    feed.then(
        () -> {
          List<SessionUpdate.Command> commands =
              MidturnShapes.commands(session.skills()).availableCommands();
          bookmark.reach(seq);
          bookmark.tell();
          answer.accept(options, commands);
          updates.greeted(options, commands);
        });
  }
}
