package dev.midturn.session.command;

import static java.util.stream.Collectors.joining;

import dev.midturn.port.Checkpoints;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Markdown;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.session.RewindPoint;
import dev.midturn.session.RewindScope;
import dev.midturn.session.Turn;
import dev.midturn.session.rewind.RewindReport;
import dev.midturn.session.rewind.Rewinder;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code /undo}, {@code /redo} and {@code /rewind}. All of them need an idle session (D10). */
record RewindSlashCommands(Rewinder rewinder, PromptAnswer answer) {
  private static final int MAX_LISTED = 30;
  private static final int LINE_LENGTH = 100;
  private static final Map<String, RewindScope> SCOPES =
      Map.of(
          "--all", RewindScope.ALL, "--edits", RewindScope.EDITS, "--keep-files", RewindScope.NONE);
  private static final Pattern TARGET =
      Pattern.compile("((\\d{1,9})|msg_\\d+)(?:\\s+(--all|--edits|--keep-files))?");

  Turn undo(String arguments) {
    return arguments.isEmpty() || SCOPES.containsKey(arguments)
        ? goBack(null, SCOPES.get(arguments), "/undo")
        : answer.say(
            "`/undo` takes only `--all`, `--edits` or `--keep-files`. `/rewind` goes further back.");
  }

  Turn redo(String arguments) {
    return arguments.isEmpty()
        ? answer.sayLater(() -> RewindReport.of(rewinder.redo()))
        : answer.say("`/redo` takes no arguments.");
  }

  Turn rewind(String arguments) {
    answer.requireIdle();
    List<RewindPoint> points = rewinder.points();
    Matcher target = TARGET.matcher(arguments);
    int place = target.matches() && target.group(2) != null ? Integer.parseInt(target.group(2)) : 0;
    if (!target.matches() || (target.group(2) != null && (place < 1 || place > points.size()))) {
      return answer.say(list(points));
    }
    MessageId message =
        place == 0 ? new MessageId(target.group(1)) : points.get(place - 1).messageId();
    RewindScope scope = target.group(3) == null ? null : SCOPES.get(target.group(3));
    return goBack(message, scope, "/rewind " + target.group(1));
  }

  /** Without a {@code scope}, a person chooses one if commands have changed files. */
  private Turn goBack(@Nullable MessageId message, @Nullable RewindScope scope, String typed) {
    return answer.sayLater(
        () -> {
          if (scope == null && answer.canAsk()) {
            Checkpoints.Preview preview = rewinder.preview(message);
            if (!preview.byCommands().isEmpty()) {
              return RewindReport.question(preview, typed);
            }
          }
          return RewindReport.of(rewinder.rewind(message, scope == null ? RewindScope.ALL : scope));
        });
  }

  private static String list(List<RewindPoint> points) {
    if (points.isEmpty()) {
      return "There is no message to go back to.";
    }
    String lines =
        IntStream.range(Math.max(0, points.size() - MAX_LISTED), points.size())
            .mapToObj(
                i ->
                    (i + 1)
                        + ". "
                        + Excerpt.firstLine(
                            ContentBlock.display(points.get(i).content()), LINE_LENGTH))
            .collect(joining("\n"));
    return Markdown.fenced(lines)
        + "\n`/rewind N` goes back to just before message N. With `--keep-files`, only the conversation does.";
  }
}
