package dev.midturn.front.terminal.transcript;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.terminal.markdown.MarkdownStream;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.SessionUpdate.ToolStatus;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** A tool call, as far as the agent has reported it, and its rows. */
final class ToolCallView {
  private static final int OUTPUT_ROWS = 4;
  private static final int DIFF_ROWS = 40;
  private static final Pattern FENCED =
      Pattern.compile("(`{3,}+)[^\\n]*+\\n(.*)\\1\\s*", Pattern.DOTALL);

  private ToolKind kind;
  private String title;
  private boolean isQuestion;
  private boolean held;
  private boolean beingWritten;
  private ToolStatus status = ToolStatus.PENDING;
  private List<ToolCallContent> content = List.of();

  /** Whether its diff stands in the transcript already, from a permission question. */
  private boolean previewed;

  ToolCallView(String title, @Nullable ToolKind kind) {
    this.title = title;
    this.kind = requireNonNullElse(kind, ToolKind.OTHER);
  }

  /** The output of the model's question is the user's own answer, so it is always shown. */
  static ToolCallView of(SessionUpdate.ToolCall row) {
    ToolCallView call = new ToolCallView(row.title(), row.kind());
    call.isQuestion = "ask_user".equals(row.name());
    return call;
  }

  void update(
      @Nullable String newTitle,
      @Nullable ToolStatus newStatus,
      @Nullable List<ToolCallContent> newContent) {
    title = requireNonNullElse(newTitle, title);
    status = requireNonNullElse(newStatus, status);
    content = requireNonNullElse(newContent, content);
  }

  /** A held call keeps its own title, and not the one that editors are given. */
  void update(SessionUpdate.ToolCallUpdate change) {
    held = change.state().isHeld();
    beingWritten = change.state().isBeingWritten();
    kind = requireNonNullElse(change.kind(), kind);
    update(held ? null : change.title(), change.status(), change.content());
  }

  boolean isFinished() {
    return held || status == ToolStatus.COMPLETED || status == ToolStatus.FAILED;
  }

  /** The call as a question describes it, which may be in other words than its row has. */
  ToolCallView asked(SessionUpdate.ToolCallFields question) {
    ToolCallView asked =
        new ToolCallView(
            requireNonNullElse(question.title(), title),
            question.kind() == null ? kind : question.kind());
    asked.content = requireNonNullElse(question.content(), content);
    previewed = !asked.content.isEmpty();
    status = ToolStatus.PENDING;
    return asked;
  }

  AttributedString heading() {
    return Style.PLAIN.of(kind == ToolKind.EXECUTE ? "$ " + title : title);
  }

  /**
   * All that the user is asked to approve; nothing if a heading of {@code room} columns says it.
   */
  List<AttributedString> preview(int width, int room) {
    if (content.isEmpty() && Rows.clip(heading(), room).equals(heading())) {
      return List.of();
    }

    List<AttributedString> rows =
        new ArrayList<>(Rows.wrap(Style.WARNING.of("? "), heading(), width));
    rows.addAll(body(width));
    return rows;
  }

  boolean hasOutput() {
    return !content.isEmpty();
  }

  /** All of the call's rows, for the pager. */
  List<AttributedString> whole(int width) {
    List<AttributedString> rows = new ArrayList<>();
    if (!Rows.clip(heading(), width).equals(heading())) {
      rows.addAll(Rows.wrap(heading(), width));
    }
    rows.addAll(body(width));
    return rows;
  }

  private List<AttributedString> body(int width) {
    List<AttributedString> rows = new ArrayList<>();
    for (ToolCallContent part : content) {
      if (part instanceof ToolCallContent.Diff change) {
        DiffView.of(change).rows(width).forEach(rows::add);
      }
    }
    if (kind == ToolKind.SWITCH_MODE) {
      // It is a plan, which the model has written as it does an answer.
      MarkdownStream plan =
          new MarkdownStream(Style.PLAIN, row -> rows.add(Rows.join(Rows.spaces(2), row)));
      plan.append(String.join("\n\n", texts()));
      plan.pause(width - 2);
      return rows;
    }
    for (String text : texts()) {
      for (String line : text.stripTrailing().split("\n", -1)) {
        Style style = kind == ToolKind.EDIT ? DiffView.styleOf(line) : Style.PLAIN;
        rows.addAll(Rows.wrap(style.of("  "), style.of(line), width));
      }
    }
    return rows;
  }

  /** While it runs: the heading and the latest output. */
  List<AttributedString> running(String spinner, int width) {
    if (status == ToolStatus.PENDING && !beingWritten) {
      return List.of();
    }
    List<AttributedString> rows = new ArrayList<>();
    rows.add(Rows.clip(Rows.join(Style.ACCENT.of(spinner + " "), heading()), width));
    Rows.last(output(), OUTPUT_ROWS - 1)
        .forEach(line -> rows.add(Rows.clip(Style.FAINT.of("  " + line), width)));
    return rows;
  }

  /** For the transcript. Output is cut to its end, unless the user ran the command to see it. */
  List<AttributedString> finished(boolean usersOwn, int width) {
    if (held) {
      return marked(Style.WARNING, "‖ ", "held, not run", width);
    }
    boolean succeeded = status == ToolStatus.COMPLETED;
    List<DiffView> diffs = succeeded ? diffs() : List.of();
    List<String> output = isFinished() ? output() : List.of();
    boolean showsOutput = !succeeded || isQuestion || kind == ToolKind.EXECUTE;
    AttributedString summary = AttributedString.EMPTY;
    if (!diffs.isEmpty()) {
      summary =
          Rows.join(
              Style.GOOD.of("  +" + count(diffs, Style.GOOD)),
              Style.BAD.of(" -" + count(diffs, Style.BAD)));
    } else if (!showsOutput && output.size() > 1) {
      summary = Style.FAINT.of("  " + Rows.count(output.size(), "line"));
    }
    AttributedString mark = succeeded ? Style.GOOD.of("✓ ") : Style.BAD.of("✗ ");
    List<AttributedString> rows = new ArrayList<>();
    rows.add(Rows.join(Rows.clip(Rows.join(mark, heading()), width - summary.length()), summary));
    if (!previewed) {
      List<AttributedString> changes = diffs.stream().flatMap(diff -> diff.rows(width)).toList();
      changes.stream().limit(DIFF_ROWS).forEach(rows::add);
      more(changes.size() - DIFF_ROWS, rows);
    }
    if (showsOutput && !output.isEmpty()) {
      Style style = isQuestion ? Style.USER : usersOwn ? Style.PLAIN : Style.FAINT;
      List<String> lines = usersOwn || succeeded ? output : ErrorLines.of(output);
      List<AttributedString> all =
          Rows.wrap(style.of("  "), style.of(String.join("\n", lines)), width);
      boolean picked = lines.size() < output.size();
      int kept = usersOwn || picked || all.size() <= OUTPUT_ROWS + 1 ? all.size() : OUTPUT_ROWS;
      more(all.size() - kept + output.size() - lines.size(), rows);
      rows.addAll(Rows.last(all, kept));
    }
    return rows;
  }

  /** For the transcript, while the call goes on out of sight. */
  List<AttributedString> unfinished(String state, int width) {
    return marked(Style.ACCENT, "… ", state, width);
  }

  private List<AttributedString> marked(Style style, String mark, String remark, int width) {
    AttributedString why = style.of("  " + remark);
    return List.of(
        Rows.join(Rows.clip(Rows.join(style.of(mark), heading()), width - why.length()), why));
  }

  private static void more(int left, List<AttributedString> rows) {
    if (left > 0) {
      rows.add(Style.FAINT.of("  … " + Rows.count(left, "more line") + " (ctrl+t)"));
    }
  }

  private static long count(List<DiffView> diffs, Style style) {
    return diffs.stream().mapToLong(diff -> diff.count(style)).sum();
  }

  private List<DiffView> diffs() {
    List<DiffView> diffs = new ArrayList<>();
    for (ToolCallContent part : content) {
      if (part instanceof ToolCallContent.Diff change) {
        diffs.add(DiffView.of(change));
      } else if (part instanceof ToolCallContent.Content text && kind == ToolKind.EDIT) {
        DiffView.read(unfenced(text.content())).ifPresent(diffs::add);
      }
    }
    return diffs;
  }

  private List<String> texts() {
    return content.stream()
        .flatMap(
            part ->
                part instanceof ToolCallContent.Content text
                    ? Stream.of(unfenced(text.content()))
                    : Stream.empty())
        .toList();
  }

  /**
   * The lines of the call's output, which is its last text. An earlier text belongs to the preview.
   */
  private List<String> output() {
    return Rows.last(texts(), 1).stream()
        .flatMap(text -> text.stripTrailing().lines())
        .filter(line -> !line.equals("Exit status 0.")) // The tick says so.
        .toList();
  }

  private static String unfenced(ContentBlock block) {
    String text = ContentBlock.display(List.of(block));
    Matcher fenced = FENCED.matcher(text);
    return fenced.matches() ? fenced.group(2) : text;
  }
}
