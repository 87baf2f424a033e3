package dev.midturn.tool.prompt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.tool.ToolFixture;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class UncommittedFilesTest extends ToolFixture {
  private static final String COMMIT =
      "git init -q && echo 1 >a && echo 1 >b && git add . && git -c user.name=n -c user.email=e commit -qm 1";

  @Test
  void theUsersFilesGoWithTheSecondRequestAndTheModelsOwnAreNotAmongThem() throws Exception {
    before(COMMIT + " && echo 2 >a && touch néw");
    assertThat(equip().systemPrompt()).doesNotContain("uncommitted");
    assertThat(toolbox.news()).isEmpty();
    toolbox.responded();
    edit("b", "1", "2");
    assertThat(toolbox.news()).singleElement().asString().contains("```\n M a\n?? néw\n```");
    assertThat(toolbox.news()).isEmpty();
    toolbox.forgetSeen();
    assertThat(toolbox.news()).hasSize(1);
  }

  @Test
  void aCleanTreeIsNoNews() throws Exception {
    before(COMMIT);
    equip();
    toolbox.responded();
    assertThat(toolbox.news()).isEmpty();
  }

  @Test
  void noProgramOfTheRepositorysSettingsIsRun() throws Exception {
    before(
        COMMIT
            + " && echo '* filter=f' >.gitattributes && echo 2 >a && git config filter.f.required true"
            + " && git config filter.f.clean 'touch ../ran; cat' && git config core.fsmonitor 'touch ../ran'");
    equip();
    toolbox.responded();
    assertThat(toolbox.news()).singleElement().asString().contains(" M a");
    assertThat(outside.resolve("ran")).doesNotExist();
  }

  private void before(String script) throws IOException, InterruptedException {
    assertThat(new ProcessBuilder("sh", "-c", script).directory(root.toFile()).start().waitFor())
        .isZero();
  }
}
