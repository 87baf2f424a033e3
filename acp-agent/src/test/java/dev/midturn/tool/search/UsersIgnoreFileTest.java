package dev.midturn.tool.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.tool.ToolFixture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the user keeps out of every repository stays out of searches too. */
class UsersIgnoreFileTest extends ToolFixture {
  /** A semicolon stands for a line end. */
  @ParameterizedTest
  @CsvSource({
    ".config/git/ignore, ''",
    ".gitignore_global, [core];excludesfile = ~/.gitignore_global",
    "dotfiles/ignore, [include];path = dotfiles/git"
  })
  void theGlobalIgnoreFileCounts(String file, String gitconfig) throws Exception {
    write("../user/.gitconfig", gitconfig.replace(';', '\n'));
    write("../user/dotfiles/git", "[core]\n\texcludesFile = \"~/dotfiles/ignore\"\n");
    write("../user/" + file, "*.private\n");
    write(".git/HEAD", "");
    write("notes.private", "x");
    write("a", "x");
    assertThat(run("search", "pattern", "x")).isEqualTo("a:1:x");
  }

  @Test
  void aLinkedWorkTreeHasItsRepositorysExcludes() throws Exception {
    write("../main/.git/info/exclude", "notes\n");
    write("../main/.git/worktrees/w/commondir", "../..\n");
    write(".git", "gitdir: ../main/.git/worktrees/w\n");
    write("notes", "x");
    write("a", "x");
    assertThat(run("list_files")).isEqualTo("a");
  }
}
