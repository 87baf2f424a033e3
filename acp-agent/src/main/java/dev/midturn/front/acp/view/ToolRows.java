package dev.midturn.front.acp.view;

import dev.midturn.front.acp.Peer;
import dev.midturn.history.Entry;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Markdown;
import dev.midturn.port.Model;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Event;
import dev.midturn.session.SessionHandle;
import dev.midturn.session.ToolRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Shows tool calls as rows, and puts their permission questions to the client. */
final class ToolRows {
  private static final int MAX_TITLE_CHARS = 200;

  private final Peer peer;
  private final SessionHandle session;
  private final Updates updates;
  private final QuestionPrompts prompts;
  private final Set<ToolCallId> drafts = new HashSet<>();
  private final Set<ToolCallId> jobs = new HashSet<>();
  private final Map<ToolCallId, SessionId> links = new HashMap<>();

  /** The row that was added for a child's question, while that is open. */
  private @Nullable ToolCallId childsQuestion;

  private @Nullable CompletableFuture<?> lastQuestion;
  private @Nullable ToolRow lastAsked;
  private @Nullable ToolRow running;

  ToolRows(Peer peer, SessionHandle session, Updates updates, Executor queue) {
    this.peer = peer;
    this.session = session;
    this.updates = updates;
    this.prompts = new QuestionPrompts(peer, session, updates, queue);
  }

  void drafted(Event.CallDrafted draft) {
    Model.CallProgress call = draft.progress();
    String what = call.path() == null ? "a call of " + call.tool() : call.path();
    String title =
        "Writing "
            + Excerpt.firstLine(what, MAX_TITLE_CHARS)
            + (call.lines() > 1 ? " (" + call.lines() + " lines so far)" : "");
    if (drafts.add(draft.id())) {
      updates.addRow(Row.plain(draft.id(), title, Row.Status.PENDING, List.of()));
    }
    updates.changeRow(Row.retitled(draft.id(), title, Row.Status.WRITING));
  }

  /** The response has been cut short, so the calls that it was writing never run. */
  void abandonDrafts() {
    drafts.forEach(
        id ->
            updates.changeRow(
                Row.changed(id, Row.Status.CANCELLED, List.of(verbatim("Not run.")))));
    drafts.clear();
  }

  void proposed(ToolRow row) {
    if (drafts.remove(row.id())) {
      updates.changeRow(Row.proposing(row));
    } else {
      updates.addRow(Row.proposing(row));
    }
  }

  /** Brings the rows of jobs up to date for a client that has just opened the session. */
  void showJobs(List<Event.JobRow> live) {
    live.forEach(job -> jobs.remove(job.row().id()));
    // An undo can leave a job's end on another branch than its row.
    jobs.forEach(id -> updates.changeRow(Row.changed(id, Row.Status.CANCELLED, null)));
    jobs.clear();
    live.forEach(job -> goesOn(job.row(), job.id(), null));
  }

  private void goesOn(ToolRow row, int job, @Nullable List<ToolCallContent> content) {
    jobs.add(row.id());
    update(row, Row.Status.IN_PROGRESS, content, job);
  }

  /** The call of {@code row} has started a {@code child} that the client has been told of. */
  void link(ToolCallId row, SessionId child) {
    links.put(row, child);
  }

  void started(ToolRow row) {
    running = row;
    update(row, Row.Status.IN_PROGRESS, null, null);
  }

  void progress(Event.ToolProgress progress) {
    updates.changeRow(Row.changed(progress.id(), null, List.of(verbatim(progress.output()))));
  }

  void finished(Event.ToolFinished finished) {
    ToolRow row = finished.row();
    if (running != null && running.id().equals(row.id())) {
      running = null;
    }
    if (finished.status() == Entry.Status.HELD) {
      updates.changeRow(Row.retitled(row.id(), "Held: " + row.preview().title(), Row.Status.HELD));
      withdrawQuestion();
      return;
    }
    boolean succeeded = finished.status() == Entry.Status.SUCCEEDED;
    List<ToolCallContent> content = new ArrayList<>(row.preview().content());
    if (!succeeded) {
      content.removeIf(ToolCallContent.Diff.class::isInstance); // The change was not made.
    }
    if (content.stream().noneMatch(ToolCallContent.Diff.class::isInstance)) {
      content.add(verbatim(finished.forUser()));
    }
    Optional.ofNullable(links.get(row.id()))
        .map(ToolCallContent.SessionLink::new)
        .ifPresent(content::add);
    if (finished.job() != null) {
      goesOn(row, finished.job(), content);
      return;
    }
    jobs.remove(row.id());
    Row.Status unsuccessful =
        finished.status() == Entry.Status.CANCELLED ? Row.Status.CANCELLED : Row.Status.FAILED;
    update(row, succeeded ? Row.Status.COMPLETED : unsuccessful, content, null);
  }

  void questionSettled(boolean allowed) {
    withdrawQuestion();
    if (childsQuestion != null) {
      updates.changeRow(
          Row.changed(childsQuestion, allowed ? Row.Status.COMPLETED : Row.Status.FAILED, null));
      childsQuestion = null;
    } else if (running != null) { // The question had taken the row's place.
      update(running, Row.Status.IN_PROGRESS, running.preview().content(), null);
    }
  }

  void withdrawQuestion() {
    if (lastQuestion != null) {
      lastQuestion.cancel(false);
    }
  }

  /** Puts the question that the event {@code seq} asked to the client, unless it is settled. */
  void ask(long seq, Event.PermissionAsked asked) {
    boolean askedInChild = asked.child() != null && peer.capabilities().showsChildren();
    if (askedInChild || session.openQuestion(seq).isEmpty()) {
      return;
    } else if (asked.child() != null) {
      childsQuestion = asked.row().id();
      updates.addRow(Row.proposing(asked.row()));
    }
    lastAsked = asked.row();
    lastQuestion = prompts.put(seq, asked);
  }

  /**
   * A command's row keeps its kind until it has been approved, so that the dialog shows it whole.
   */
  private void update(
      ToolRow row,
      Row.Status status,
      @Nullable List<ToolCallContent> content,
      @Nullable Integer job) {
    boolean askedAsAnother =
        lastAsked != null
            && lastAsked.id().equals(row.id())
            && lastAsked.preview().kind() != row.preview().kind();
    ToolKind kind =
        row.preview().kind() == ToolKind.EXECUTE && peer.hidesCommandOutput()
            ? ToolKind.OTHER
            : askedAsAnother ? row.preview().kind() : null;
    // The title is repeated for a client that has joined without a replay.
    updates.changeRow(
        new Row(
            row.id(),
            row.preview().title(),
            null,
            kind,
            status,
            content,
            row.preview().locations(),
            null,
            job,
            null));
  }

  private static ToolCallContent verbatim(String output) {
    return ToolCallContent.text(Markdown.fenced(output));
  }
}
