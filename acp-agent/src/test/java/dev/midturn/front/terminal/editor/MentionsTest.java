package dev.midturn.front.terminal.editor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.front.terminal.screen.Key;
import dev.midturn.protocol.content.ContentBlock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MentionsTest {
  private final BlockingQueue<Runnable> loop = new LinkedBlockingQueue<>();
  private final InputEditor editor = new InputEditor(new InputHistory(Path.of("no-history")));
  private final FolderFiles files;
  private final FileMentions mentions;
  private final CompletionMenu menu;

  MentionsTest(@TempDir Path folder) throws IOException {
    files = new FolderFiles(folder);
    mentions = new FileMentions(files, false);
    menu = new CompletionMenu(editor, List.of(new FileCompleter(files, loop::add, "")));
    for (String name :
        List.of("src/Main.java", "src/Domain.java", "my docs/a b.md", "shot.PNG", ".env")) {
      files.write(name, "text");
    }
  }

  /** Types a mention's beginning, waits for the files to be listed, and gives the menu's rows. */
  private List<String> offered(String typed) throws InterruptedException {
    editor.replace(typed);
    var unused = menu.rows(60, 8);
    loop.take().run();
    return menu.rows(60, 8).stream().map(row -> row.toString().strip()).toList();
  }

  @Test
  void onlyWordsThatNameAFileAreMentions() {
    assertThat(
            mentions.names(
                "@Override me@src/Main.java @ @. (@src/Domain.java), @\"my docs/a b.md\" @shot.PNG? @shot.PNG"))
        .containsExactly("src/Domain.java", "my docs/a b.md", "shot.PNG");
    assertThat(mentions.names("!cat @shot.PNG")).isEmpty();
    assertThat(mentions.names("/goal fix @shot.PNG")).isEmpty();
    assertThat(mentions.names("@a\0b")).isEmpty();
  }

  @Test
  void textAndImagesAreAttachedAndAnythingElseOnlyNamed() throws IOException, NotSent {
    files.write("large", "x".repeat(200_000));
    files.write("binary", "\0");

    List<ContentBlock> blocks =
        mentions.attachments("@src/Main.java @shot.PNG @.env @large @binary @src");

    String uri = files.folder().toUri().toString();
    assertThat(blocks)
        .containsExactly(
            new ContentBlock.Resource(
                new ContentBlock.Resource.Contents(uri + "src/Main.java", null, "text", null)),
            new ContentBlock.Image("dGV4dA==", "image/png", uri + "shot.PNG"),
            new ContentBlock.ResourceLink(uri + ".env", ".env", null),
            new ContentBlock.ResourceLink(uri + "large", "large", null),
            new ContentBlock.ResourceLink(uri + "binary", "binary", null),
            new ContentBlock.ResourceLink(uri + "src/", "src", null));
  }

  @Test
  void aServerGetsNoPathOfThisMachineAndNoSecret() {
    assertThatThrownBy(() -> new FileMentions(files, true).attachments("see @.env"))
        .hasMessageStartingWith(".env may hold secrets, so it is not uploaded.");
  }

  @Test
  void imagesPastTheLimitAreRefused() throws IOException {
    files.write("big.png", "x".repeat(21 << 20));

    assertThatThrownBy(() -> mentions.attachments("@big.png")).hasMessageContaining("20 MiB");
  }

  @Test
  void aDroppedImageBecomesAMention() {
    String path = files.folder().resolve("shot.PNG").toString();

    assertThat(mentions.fromPaste("'" + path + "' ")).isEqualTo("@" + path + " ");
    assertThat(mentions.fromPaste("/no/such.png")).isEqualTo("/no/such.png");
  }

  @Test
  void theBestNameComesFirstAndEnterCompletesBeforeItSends() throws InterruptedException {
    assertThat(offered("fix @main")).startsWith("▸ src/Main.java", "src/Domain.java");

    assertThat(menu.press(Key.of(Key.Action.ENTER))).isTrue();

    assertThat(editor.text()).isEqualTo("fix @src/Main.java ");
    assertThat(menu.press(Key.of(Key.Action.ENTER))).isFalse();
  }

  @Test
  void aFolderWithASpaceIsCompletedStepByStep() throws InterruptedException {
    assertThat(offered("@mydo")).startsWith("▸ my docs/");

    Stream.of(Key.Action.TAB, Key.Action.DOWN, Key.Action.TAB).map(Key::of).forEach(menu::press);

    assertThat(editor.text()).isEqualTo("@\"my docs/a b.md\" ");
  }

  @Test
  void aPathIsCompletedFromItsOwnFolder() throws InterruptedException {
    assertThat(offered("@./src/D")).startsWith("▸ ./src/Domain.java");
  }

  @Test
  void keysTypedAheadOfTheMenuAreNotForIt() throws InterruptedException {
    assertThat(offered("@m")).isNotEmpty();
    editor.replace("@ma");

    assertThat(menu.press(Key.of(Key.Action.ENTER))).isFalse();
    assertThat(menu.press(Key.of(Key.Action.ESCAPE))).isFalse();
  }
}
