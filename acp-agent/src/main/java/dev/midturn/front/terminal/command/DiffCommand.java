package dev.midturn.front.terminal.command;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.concurrent.Daemons;
import dev.midturn.front.shared.DiffWords;
import dev.midturn.front.terminal.agent.AwaitedAnswers;
import dev.midturn.front.terminal.agent.TurnTracker;
import dev.midturn.front.terminal.editor.LocalFiles;
import dev.midturn.front.terminal.editor.NotSent;
import dev.midturn.front.terminal.overlay.OverlaySlot;
import dev.midturn.front.terminal.overlay.Pager;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.transcript.DiffView;
import dev.midturn.front.terminal.transcript.TranscriptView;
import dev.midturn.git.Git;
import dev.midturn.git.GitChanges;
import dev.midturn.port.AbortSignal;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.MidturnInput.FileChange;
import java.util.ArrayList;
import java.util.List;
import org.jline.utils.AttributedString;

/**
 * {@code /diff}: what has changed since the last commit, in this session or in one turn, in the
 * pager.
 */
public record DiffCommand(
    AgentClient client,
    LocalFiles files,
    boolean remote,
    AwaitedAnswers answers,
    TurnTracker turn,
    OverlaySlot overlays,
    TranscriptView transcript) {
  public LocalCommand command() {
    return new LocalCommand(
        "diff",
        DiffWords.HINT,
        "Show the changes since the last commit, of this session or of a turn",
        this::show);
  }

  /** On a server or outside a repository, the session's changes are the nearest thing. */
  private void show(String arguments) throws NotSent {
    if (arguments.isEmpty() && !remote && files.branch().isPresent()) {
      answers.await(
          Daemons.call("diff", () -> uncommitted(files)),
          changes ->
              showUncommitted(
                  changes.stream().map(it -> new FileChange(it.name(), it.lines())).toList()));
    } else if (client.serves("session/diff")) {
      MidturnInput.Diff request =
          DiffWords.request(turn.session(), arguments)
              .orElseThrow(() -> new NotSent(DiffWords.USAGE.replace("`", "")));
      answers.await(client.extension(MidturnInput.class).diff(request), this::showRecorded);
    } else {
      throw new NotSent("the files are on the server. `!git diff HEAD` runs there.");
    }
  }

  static List<GitChanges.FileChange> uncommitted(LocalFiles files) {
    Git git = new Git(files.folder(), List.of(files.folder()), System.getenv());
    return new GitChanges(files.folder(), git, files::text, new AbortSignal()).since(null);
  }

  private void showUncommitted(List<FileChange> changes) {
    if (changes.isEmpty()) {
      transcript.notice(Style.FAINT, "Nothing has changed since the last commit.");
    } else {
      open(
          Rows.count(changes.size(), "file") + " changed",
          "since the last commit; see also /diff turn",
          changes,
          "");
    }
  }

  private void showRecorded(MidturnInput.Changes changes) {
    String problem = requireNonNullElse(changes.problem(), "");
    if (changes.files().isEmpty()) {
      transcript.notice(Style.FAINT, (DiffWords.heading(changes) + ". " + problem).strip());
    } else {
      open(
          DiffWords.heading(changes),
          changes.turn() == null ? "" : changes.turn().prompt(),
          changes.files(),
          problem);
    }
  }

  private void open(String heading, String detail, List<FileChange> changes, String problem) {
    AttributedString title =
        Rows.join(
            Style.STRONG.of(heading),
            counts(changes.stream().flatMap(change -> change.lines().stream()).toList()),
            Style.FAINT.of("  " + detail));
    Pager.Page page =
        new Pager.Page(
            title,
            width -> rows(changes, problem, width),
            row -> row.length() > 0 && row.charAt(0) != ' ');
    overlays.open(new Pager(List.of(page), 0, "diff"));
  }

  private static List<AttributedString> rows(List<FileChange> changes, String problem, int width) {
    List<AttributedString> rows = new ArrayList<>();
    if (!problem.isEmpty()) {
      rows.addAll(Rows.wrap(Rows.spaces(2), Style.WARNING.of(problem), width));
    }
    for (FileChange change : changes) {
      rows.add(AttributedString.EMPTY);
      rows.addAll(
          Rows.wrap(Rows.join(Style.USER.of(change.path()), counts(change.lines())), width));
      DiffView.ofUnified(change.lines()).rows(width).forEach(rows::add);
    }
    return rows;
  }

  private static AttributedString counts(List<String> lines) {
    return Rows.join(
        Style.GOOD.of("  +" + lines.stream().filter(line -> line.startsWith("+")).count()),
        Style.BAD.of(" -" + lines.stream().filter(line -> line.startsWith("-")).count()));
  }
}
