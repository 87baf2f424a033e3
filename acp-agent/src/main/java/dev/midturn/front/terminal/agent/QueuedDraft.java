package dev.midturn.front.terminal.agent;

import static java.util.Objects.requireNonNull;

import dev.midturn.front.terminal.editor.InputEditor;
import dev.midturn.front.terminal.editor.NotSent;
import dev.midturn.protocol.client.Revised;
import dev.midturn.protocol.content.ContentBlock;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An input that waits, while its text is in the editor. It stays in the queue meanwhile, so that a
 * steer goes on holding; it can therefore land before the new text is saved (E2).
 */
public final class QueuedDraft {
  /** {@code setAside} is what was being typed before. */
  private record Open(QueuedInput input, String setAside) {}

  private final QueueActions changes;
  private final InputEditor editor;
  private @Nullable Open open;

  public QueuedDraft(QueueActions changes, InputEditor editor) {
    this.changes = changes;
    this.editor = editor;
  }

  public boolean isOpen() {
    return open != null;
  }

  public boolean isOf(QueuedInput input) {
    return open != null && open.input().id().equals(input.id());
  }

  public void open(QueuedInput input) {
    open = new Open(input, open == null ? editor.text() : open.setAside());
    editor.exchange(input.typed());
    editor.forgetProblem();
  }

  /** Gives the input the editor's text, and {@code attachments} after it. */
  public void save(List<ContentBlock> attachments, Runnable saved) throws NotSent {
    QueuedInput original = requireNonNull(open).input();
    String text = editor.text();
    if (text.isBlank()) {
      throw new NotSent("it is empty. Esc keeps the old text, and Ctrl+Q can drop it.");
    }
    // Being parked, moved or re-timed raises the revision too, but is no conflict with new words.
    QueuedInput base =
        changes
            .turn()
            .queue()
            .find(original.id())
            .filter(now -> now.text().equals(original.text()))
            .orElse(original);
    if (text.equals(original.typed())) {
      close();
      return;
    }
    List<ContentBlock> content =
        Stream.concat(ContentBlock.text(text).stream(), attachments.stream()).toList();
    changes
        .answers()
        .await(changes.queue().rewrite(base.item(), content), revised -> saved(revised, saved));
  }

  /** Puts the earlier draft back in the editor. Up recalls the text that it replaces. */
  public void close() {
    if (open != null) {
      editor.exchange(open.setAside());
      editor.forgetProblem();
      open = null;
    }
  }

  /** Makes the editor's text an ordinary draft, before the one that was set aside. */
  public void handBack() {
    if (open != null) {
      String edited = editor.text();
      editor.replace(open.setAside());
      editor.prepend(edited);
      open = null;
    }
  }

  private void saved(Revised revised, Runnable then) {
    switch (revised.result()) {
      case DONE -> {
        close();
        then.run();
      }
      case TOO_LATE -> tooLate("the old text was delivered");
      case STALE -> tooLate("it was changed or dropped elsewhere");
      case REJECTED, UNCERTAIN -> editor.refuse(QueueActions.problem(revised));
    }
  }

  private void tooLate(String why) {
    handBack();
    editor.refuse("Too late: " + why + ". Enter sends this as a new message.");
  }
}
