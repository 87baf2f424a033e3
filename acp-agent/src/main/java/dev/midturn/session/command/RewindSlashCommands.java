package dev.midturn.session.command;

import static java.util.stream.Collectors.joining;

import dev.midturn.inbox.Refusal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Markdown;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.session.RewindPoint;
import dev.midturn.session.Rewound;
import dev.midturn.session.Turn;
import dev.midturn.session.rewind.RewindReport;
import dev.midturn.session.rewind.Rewinder;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** {@code /undo}, {@code /redo} and {@code /rewind}. All of them need an idle session (D10). */
record RewindSlashCommands(Rewinder rewinder, PromptAnswer answer) {
  private static final int MAX_LISTED = 30;
  private static final int LINE_LENGTH = 100;
  private static final Pattern TARGET =
      Pattern.compile("(?:(\\d{1,9})|(msg_\\d+))(\\s+--keep-files)?");

  Turn undo(String arguments) {
    return arguments.isEmpty()
        ? report(() -> rewinder.rewind(null, true))
        : answer.say("`/undo` takes no arguments. `/rewind` goes further back.");
  }

  Turn redo(String arguments) {
    return arguments.isEmpty() ? report(rewinder::redo) : answer.say("`/redo` takes no arguments.");
  }

  Turn rewind(String arguments) {
    answer.requireIdle();
    List<RewindPoint> points = rewinder.points();
    Matcher target = TARGET.matcher(arguments);
    int place = target.matches() && target.group(1) != null ? Integer.parseInt(target.group(1)) : 0;
    if (!target.matches() || (target.group(2) == null && (place < 1 || place > points.size()))) {
      return answer.say(list(points));
    }
    MessageId message =
        place == 0 ? new MessageId(target.group(2)) : points.get(place - 1).messageId();
    return report(() -> rewinder.rewind(message, target.group(3) == null));
  }

  private Turn report(Supplier<Rewound> move) {
    try {
      return answer.say(RewindReport.of(move.get()));
    } catch (Refusal refusal) {
      if (refusal.reason() != Refusal.Reason.INVALID) {
        throw refusal;
      }
      return answer.say(refusal.getMessage() + ".");
    }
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
