package dev.midturn.front.terminal.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.front.terminal.editor.FolderFiles;
import dev.midturn.git.GitChanges;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitChangesTest {
  private final FolderFiles files;

  GitChangesTest(@TempDir Path folder) {
    files = new FolderFiles(folder);
  }

  private void shell(String script) throws IOException {
    String commit = "commit() { git add -A; git -c user.name=t -c user.email=t@t commit -qm t; }; ";
    Process shell =
        new ProcessBuilder("sh", "-ec", commit + script).directory(files.folder().toFile()).start();
    assertThat(shell.onExit().join().exitValue()).isZero();
  }

  @Test
  void stagedUnstagedAndUntrackedChangesAreAllShown() throws IOException {
    shell(
        "git init -q; echo -- old > 'é a'; seq 9 > from; echo '*.log' > .gitignore; commit;"
            + " echo new > 'é a'; git mv from to; echo one > fresh; echo x > a.log");

    assertThat(DiffCommand.uncommitted(files))
        .containsExactly(
            new GitChanges.FileChange(
                "to", true, List.of("similarity index 100%", "rename from from")),
            new GitChanges.FileChange("é a", true, List.of("@@ -1 +1 @@", "--- old", "+new")),
            new GitChanges.FileChange("fresh", false, List.of("+one")));
  }

  @Test
  void aRepositoryWithNoCommitShowsAllItHas() throws IOException {
    shell("git init -q; echo one > a; git add a");

    assertThat(DiffCommand.uncommitted(files).get(0).lines()).endsWith("+one");
  }

  @Test
  void noProgramFromTheRepositorysConfigIsRun() throws IOException {
    shell(
        "git init -q; echo old > a; echo '* filter=a=b diff=x' > .gitattributes; commit; echo new > a;"
            + " for key in core.fsmonitor diff.external diff.x.textconv filter.a=b.clean; do"
            + " git config $key 'touch ran; cat'; done; git config filter.a=b.required true");

    assertThat(DiffCommand.uncommitted(files).get(0).lines()).endsWith("-old", "+new");
    assertThat(files.folder().resolve("ran")).doesNotExist();
  }

  @Test
  void aFilterWhoseNameIsNotUtf8IsNotRunEither() throws IOException {
    shell(
        "git init -q; name=$(printf 'a\\377'); echo old > a; echo \"* filter=$name\" > .gitattributes; commit;"
            + " echo new > a; git config filter.$name.clean 'touch ran; cat'");

    assertThatThrownBy(() -> DiffCommand.uncommitted(files)).hasMessageContaining("not UTF-8");
    assertThat(files.folder().resolve("ran")).doesNotExist();
  }

  @Test
  void outsideARepositoryItSaysSo() {
    assertThatThrownBy(() -> DiffCommand.uncommitted(files))
        .hasMessageContaining("needs a git repository");
  }
}
