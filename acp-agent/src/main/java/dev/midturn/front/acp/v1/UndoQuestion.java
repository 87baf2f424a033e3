package dev.midturn.front.acp.v1;

import dev.midturn.front.acp.view.Row;
import dev.midturn.front.acp.view.SessionView;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Typed;
import dev.midturn.port.Checkpoints;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.RewindPoint;
import dev.midturn.session.Session;
import dev.midturn.session.SessionHandle;
import dev.midturn.session.rewind.RewindReport;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Has the user choose how much an undo takes back, where commands have changed files. The session
 * would ask that in words, and every client can show a permission request's buttons.
 */
record UndoQuestion(Session session, Checkpoints.Preview preview) {
  private static final Pattern TYPED = Pattern.compile("/undo|/rewind\\s+(\\d{1,9})");
  private static final String TITLE = "Take back changes to files";

  /** An option that allows has the command's flag as its id. */
  private static final List<Permission.Option> OPTIONS =
      List.of(
          new Permission.Option("--all", "All of it; copies are kept", Permission.Kind.ALLOW_ONCE),
          new Permission.Option(
              "--edits", "Only the file tools' edits", Permission.Kind.ALLOW_ONCE),
          new Permission.Option(
              "--keep-files", "No files, only the conversation", Permission.Kind.ALLOW_ONCE),
          new Permission.Option("none", "Undo nothing", Permission.Kind.REJECT_ONCE));

  /**
   * Empty if {@code prompt} is no undo, or there is nothing to choose. The session answers those.
   */
  static Optional<UndoQuestion> about(SessionHandle handle, List<ContentBlock> prompt) {
    if (!(handle instanceof Session session) || !(Typed.read(prompt) instanceof Typed.Slash)) {
      return Optional.empty();
    }
    Matcher typed = TYPED.matcher(ContentBlock.display(prompt).strip());
    if (!typed.matches()) {
      return Optional.empty();
    }
    MessageId message = null;
    if (typed.group(1) != null) {
      List<RewindPoint> points = session.rewindPoints();
      int place = Integer.parseInt(typed.group(1));
      if (place < 1 || place > points.size()) {
        return Optional.empty();
      }
      message = points.get(place - 1).messageId();
    }
    try {
      return Optional.of(new UndoQuestion(session, session.rewindPreview(message)))
          .filter(question -> !question.preview.byCommands().isEmpty());
    } catch (Refusal sameAsTheUndos) {
      return Optional.empty();
    }
  }

  /**
   * Asks the client of {@code view}, and hands {@code chosen} the flag in {@code queue}. That is
   * empty for none, and if the conversation has moved on meanwhile.
   *
   * @return withdraws the question
   */
  Runnable ask(SessionView view, Executor queue, Consumer<Optional<String>> chosen) {
    List<RewindPoint> before = session.rewindPoints();
    ToolCallId id = new ToolCallId("undo_" + UUID.randomUUID());
    Row row =
        Row.plain(
            id,
            TITLE,
            Row.Status.PENDING,
            List.of(ToolCallContent.text(RewindReport.files(preview).strip())));
    CompletableFuture<Optional<String>> answered = new CompletableFuture<>();
    view.show(
        updates -> {
          updates.addRow(row);
          CompletableFuture<Permission.Response> request = updates.ask(row, OPTIONS);
          request.whenComplete((response, failure) -> answered.complete(flagIn(response)));
          answered.thenRun(() -> request.cancel(false));
        });
    answered.thenAcceptAsync(
        answer -> {
          Optional<String> flag =
              answer.filter(any -> !session.isClosed() && session.rewindPoints().equals(before));
          Row.Status status = flag.isPresent() ? Row.Status.COMPLETED : Row.Status.CANCELLED;
          view.show(updates -> updates.changeRow(Row.retitled(id, TITLE, status)));
          chosen.accept(flag);
        },
        queue);
    return () -> answered.complete(Optional.empty());
  }

  private static Optional<String> flagIn(Permission.@Nullable Response response) {
    return OPTIONS.stream()
        .filter(option -> option.kind() == Permission.Kind.ALLOW_ONCE)
        .map(Permission.Option::optionId)
        .filter(
            id ->
                response != null && response.outcome().equals(new Permission.Outcome.Selected(id)))
        .findFirst();
  }
}
