package dev.midturn.front.terminal.agent;

import static java.util.Objects.requireNonNull;

import dev.midturn.front.terminal.editor.InputEditor;
import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.transcript.TranscriptView;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.content.ToolKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/**
 * The open permission questions, one at a time. Only a key that was meant for a question answers
 * it: an Enter pressed while it has the focus, and after it has stood on the screen for a moment.
 */
public final class PermissionPrompt {
  /** The columns of the first row that the heading does not get. */
  public static final int MARGIN = "Allow? ".length();

  private static final long NOTICE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  public record Question(
      Permission.Request request, CompletableFuture<Permission.Response> answer) {}

  private final TranscriptView transcript;
  private final InputEditor editor;
  private final Deque<Question> questions = new ArrayDeque<>();
  private @Nullable Question shown;
  private AttributedString heading = AttributedString.EMPTY;
  private boolean focused;
  private int selected;

  /** The digit that picked {@link #selected}, which may yet turn out to start a sentence. */
  private @Nullable Key heldDigit;

  private long shownAt;
  private long readyAt;

  public PermissionPrompt(TranscriptView transcript, InputEditor editor) {
    this.transcript = transcript;
    this.editor = editor;
  }

  public void ask(Question question) {
    questions.add(question);
  }

  /**
   * Drops what is answered or withdrawn, and brings up the next question. Called before each frame.
   * It takes the focus only if the user is not {@code busy} elsewhere, nor typing.
   */
  public void advance(int width, boolean busy) {
    if (shown != null && !transcript.isOpen(shown.request().toolCall().toolCallId())) {
      withdraw(shown); // Its row has ended, which is how an agent withdraws a question.
    }
    questions.removeIf(question -> question.answer().isDone());
    if (!isOpen()) {
      releaseDigit();
      shown = questions.peek();
      if (shown != null) {
        heading = transcript.preview(shown.request().toolCall(), width - MARGIN);
        focused = editor.isEmpty() && !busy;
        selected = 0;
        shownAt = System.nanoTime();
        readyAt = shownAt + NOTICE_NANOS;
      }
    }
  }

  /** The questions that are open now, to withdraw once their step has been stopped. */
  public Runnable withdrawal() {
    List<Question> open = List.copyOf(questions);
    return () -> open.forEach(PermissionPrompt::withdraw);
  }

  /** Answers as ACP has a client do once it has cancelled the turn. */
  public void turnCancelled() {
    questions.forEach(
        question ->
            question
                .answer()
                .complete(new Permission.Response(new Permission.Outcome.Cancelled())));
  }

  public boolean isOpen() {
    return shown != null && !shown.answer().isDone();
  }

  public boolean isFocused() {
    return isOpen() && focused;
  }

  public boolean isReady() {
    return isFocused() && System.nanoTime() - readyAt >= 0;
  }

  /** Has a focused question take no answer for a moment, because it was just out of sight. */
  public void holdOff() {
    readyAt = System.nanoTime() + NOTICE_NANOS;
  }

  public void takeFocus() {
    focused = true;
    holdOff();
  }

  public void giveUpFocus() {
    focused = false;
    releaseDigit();
  }

  public void switchFocus(Key key) {
    if (isOpen() && key.nanos() - shownAt > 0) {
      focused = !focused;
      releaseDigit();
    }
  }

  /**
   * Takes a key while it has the focus. False if the key is for the editor, which has the focus
   * then.
   */
  public boolean press(Key key) {
    Question question = requireNonNull(shown);
    List<Permission.Option> options = question.request().options();
    boolean meant = key.nanos() - readyAt >= 0 && !options.isEmpty();
    int digit = key.text().matches("[1-9]") ? Integer.parseInt(key.text()) : 0;
    if (meant && heldDigit == null && digit > 0 && digit <= options.size()) {
      selected = digit - 1;
      heldDigit = key;
    } else if (key.action() == Key.Action.ENTER) {
      if (meant) {
        heldDigit = null;
        choose(question, options.get(selected));
      } else {
        // Each early Enter restarts the delay, so holding the key down never answers.
        readyAt = Math.max(readyAt, key.nanos() + NOTICE_NANOS);
      }
    } else if (key.action() == Key.Action.UP || key.action() == Key.Action.DOWN) {
      if (meant) {
        heldDigit = null;
        selected =
            Math.floorMod(selected + (key.action() == Key.Action.UP ? -1 : 1), options.size());
      }
    } else {
      giveUpFocus();
    }
    return focused;
  }

  public List<AttributedString> rows(int width) {
    if (shown == null || !isOpen()) {
      return List.of();
    }
    List<AttributedString> rows = new ArrayList<>();
    List<Permission.Option> options = shown.request().options();
    boolean isChoice =
        shown.request().toolCall().kind() == ToolKind.SWITCH_MODE
            || options.stream()
                    .filter(option -> option.kind() == Permission.Kind.ALLOW_ONCE)
                    .count()
                > 1;
    rows.add(
        Rows.join(
            Style.WARNING.of(isChoice ? "? " : "Allow? "), Rows.clip(heading, width - MARGIN)));
    for (int i = 0; i < options.size(); i++) {
      boolean chosen = isReady() && i == selected;
      Style style = chosen ? Style.USER : isReady() ? Style.PLAIN : Style.FAINT;
      rows.addAll(
          Rows.wrap(
              style.of((chosen ? "▸ " : "  ") + (i + 1) + " "),
              style.of(options.get(i).name()),
              width));
    }
    return rows;
  }

  private void releaseDigit() {
    if (heldDigit != null) {
      editor.edit(heldDigit);
      heldDigit = null;
      selected = 0;
    }
  }

  private static void choose(Question question, Permission.Option option) {
    question
        .answer()
        .complete(new Permission.Response(new Permission.Outcome.Selected(option.optionId())));
  }

  /**
   * Withdraws with an error, because the outcome "cancelled" would end a turn that should go on.
   */
  private static void withdraw(Question question) {
    question.answer().cancel(false);
  }
}
