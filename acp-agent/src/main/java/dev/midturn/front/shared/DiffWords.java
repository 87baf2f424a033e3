package dev.midturn.front.shared;

import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.SessionId;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How {@code /diff} is typed, and how its answer is headed. */
public final class DiffWords {
  public static final String HINT = "[session | turn [N]]";
  public static final String USAGE = "/diff takes `session`, `turn`, or `turn` and a number.";

  private static final Pattern TURN = Pattern.compile("turn(?:\\s+(\\d{1,9}))?");

  private DiffWords() {}

  /**
   * Empty if {@code arguments} are none of the {@link #HINT}. With none it is the whole session.
   */
  public static Optional<MidturnInput.Diff> request(SessionId session, String arguments) {
    Matcher turn = TURN.matcher(arguments);
    if (turn.matches()) {
      Integer number = turn.group(1) == null ? null : Integer.valueOf(turn.group(1));
      return Optional.of(new MidturnInput.Diff(session, MidturnInput.DiffScope.TURN, number));
    }
    return arguments.isEmpty() || arguments.equals("session")
        ? Optional.of(new MidturnInput.Diff(session, MidturnInput.DiffScope.SESSION, null))
        : Optional.empty();
  }

  /** Such as "Turn 2 of 5 changed 1 file". */
  public static String heading(MidturnInput.Changes changes) {
    MidturnInput.DiffTurn turn = changes.turn();
    int files = changes.files().size();
    return (turn == null ? "This session" : "Turn " + turn.number() + " of " + turn.count())
        + " changed "
        + (files == 0 ? "no" : files)
        + (files > 1 ? " files" : " file");
  }
}
