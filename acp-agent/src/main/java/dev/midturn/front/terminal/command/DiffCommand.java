package dev.midturn.front.terminal.command;

import dev.midturn.concurrent.Daemons;
import dev.midturn.front.terminal.agent.AwaitedAnswers;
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
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jline.utils.AttributedString;

/** {@code /diff}: what has changed in the folder since its last commit, in the pager. */
public record DiffCommand(
    LocalFiles files,
    boolean remote,
    AwaitedAnswers answers,
    OverlaySlot overlays,
    TranscriptView transcript) {
  public LocalCommand command() {
    return new LocalCommand("diff", null, "Show the changes since the last commit", none -> show());
  }

  private void show() throws NotSent {
    if (remote) {
      throw new NotSent("the files are on the server. `!git diff HEAD` runs there.");
    }
    answers.await(
        CompletableFuture.supplyAsync(
            () -> uncommitted(files), work -> Daemons.start("diff", work)),
        changes -> {
          if (changes.isEmpty()) {
            transcript.notice(Style.FAINT, "Nothing has changed since the last commit.");
          } else {
            overlays.open(new Pager(List.of(page(changes)), 0, "diff"));
          }
        });
  }

  static List<GitChanges.FileChange> uncommitted(LocalFiles files) {
    Git git = new Git(files.folder(), List.of(files.folder()), System.getenv());
    return new GitChanges(files.folder(), git, files::text, new AbortSignal()).since(null);
  }

  private static Pager.Page page(List<GitChanges.FileChange> changes) {
    AttributedString title =
        Rows.join(
            Style.STRONG.of(Rows.count(changes.size(), "file") + " changed"),
            counts(changes.stream().flatMap(change -> change.lines().stream()).toList()));
    return new Pager.Page(
        title, width -> rows(changes, width), row -> row.length() > 0 && row.charAt(0) != ' ');
  }

  private static List<AttributedString> rows(List<GitChanges.FileChange> changes, int width) {
    List<AttributedString> rows = new ArrayList<>();
    for (GitChanges.FileChange change : changes) {
      rows.add(AttributedString.EMPTY);
      rows.addAll(
          Rows.wrap(Rows.join(Style.USER.of(change.name()), counts(change.lines())), width));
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
