package dev.midturn.front.acp;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.shared.UnifiedDiff;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Excerpt;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.MidturnInput.Changes;
import dev.midturn.protocol.dialect.MidturnInput.DiffScope;
import dev.midturn.protocol.dialect.MidturnInput.DiffTurn;
import dev.midturn.protocol.dialect.MidturnInput.FileChange;
import dev.midturn.session.ChangeHistory;
import dev.midturn.session.SessionHost;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code _midturn/session/diff}. */
public final class SessionDiffs {
  private static final int MAX_FILES = 2_000;
  private static final int PROMPT_LENGTH = 200;

  private SessionDiffs() {}

  public static Changes of(SessionHost host, MidturnInput.Diff request) {
    ChangeHistory history = host.changes(request.sessionId());
    if (request.scope() == DiffScope.SESSION) {
      return changes(null, history.ofSession());
    }
    Integer wanted = request.turn();
    for (int turn = requireNonNullElse(wanted, history.turnCount());
        wanted != null || turn > 0;
        turn--) {
      Checkpoints.Comparison found = history.ofTurn(turn);
      if (wanted != null || !found.files().isEmpty() || !found.complete()) {
        String prompt = Excerpt.firstLine(history.promptOf(turn), PROMPT_LENGTH);
        return changes(new DiffTurn(turn, history.turnCount(), prompt), found);
      }
    }
    return new Changes(null, List.of(), null);
  }

  private static Changes changes(@Nullable DiffTurn turn, Checkpoints.Comparison found) {
    int count = found.files().size();
    String problem =
        count > MAX_FILES
            ? "These are the first " + MAX_FILES + " of " + count + " files."
            : found.complete()
                ? null
                : "Some changes are still being made, were not recorded, or have expired.";
    return new Changes(
        turn, found.files().stream().limit(MAX_FILES).map(SessionDiffs::file).toList(), problem);
  }

  private static FileChange file(Checkpoints.Difference file) {
    ToolCallContent.Diff text = file.text();
    Stream<String> hunks =
        text == null
            ? Stream.empty()
            : UnifiedDiff.hunks(
                    UnifiedDiff.lines(requireNonNullElse(text.oldText(), "")),
                    UnifiedDiff.lines(text.newText()))
                .map(line -> line.replaceFirst("\r?\n\\z", ""));
    return new FileChange(
        file.path(),
        Stream.concat(file.remarks().stream().map(remark -> "(" + remark + ")"), hunks).toList());
  }
}
