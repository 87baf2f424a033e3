package dev.midturn.front.terminal.transcript;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.id.SessionId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;

/** What a child agent has said and done, kept for the pager instead of being printed. */
public final class ChildTranscript {
  private static final int MAX_ROWS = 5_000;

  private final TranscriptView view;
  private final Deque<AttributedString> rows = new ArrayDeque<>();

  public ChildTranscript(IntSupplier width) {
    view = new TranscriptView(width);
  }

  /** Its parent's words stand where the user's would. */
  public void show(SessionUpdate update, SessionId parent) {
    if (update instanceof SessionUpdate.SessionMessage said
        && parent.equals(said.senderSessionId())) {
      view.user(requireNonNullElse(said.content(), List.of()));
    } else {
      view.show(update);
    }
    settle();
  }

  public void end() {
    view.endTurn();
    settle();
  }

  public List<AttributedString> rows() {
    List<AttributedString> changing = view.live("…");
    settle();
    return Stream.concat(rows.stream(), changing.stream()).toList();
  }

  private void settle() {
    rows.addAll(view.takeSettled());
    while (rows.size() > MAX_ROWS) {
      rows.remove();
    }
  }
}
