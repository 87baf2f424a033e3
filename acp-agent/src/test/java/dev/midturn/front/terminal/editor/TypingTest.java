package dev.midturn.front.terminal.editor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Key.Action;
import dev.midturn.front.terminal.screen.KeyReader;
import dev.midturn.front.terminal.screen.Screen;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jline.utils.AttributedString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypingTest {
  private final InputEditor editor = new InputEditor(new InputHistory(Path.of("no-history")));

  private static List<Key> keys(String sent) {
    List<Key> keys = new ArrayList<>();
    try {
      new KeyReader(new ByteArrayInputStream(sent.replace('⎋', '\033').getBytes(UTF_8)), keys::add)
          .read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return keys;
  }

  private String type(String sent) {
    keys(sent).forEach(editor::edit);
    return editor.text();
  }

  @ParameterizedTest
  @CsvSource({
    "⎋, ESCAPE",
    "⎋[27u, ESCAPE",
    "⎋[27;129u, ESCAPE",
    "⎋[1;3A, TAKE_BACK",
    "⎋⎋[A, TAKE_BACK",
    "⎋OA, UP",
    "⎋[13;3u, NEWLINE",
    "⎋[27;3;13~, NEWLINE",
    "⎋[57414u, ENTER",
    "⎋[103;5u, FOLLOW_UP",
    "⎋[27;5;103~, FOLLOW_UP",
    "⎋[1087::103;5u, FOLLOW_UP",
    "⎋[111;69u, SWITCH_FOCUS",
    "⎋[99;5u, INTERRUPT",
    "⎋[27;5;1089~, INTERRUPT",
    "⎋[1089;5u, INTERRUPT",
    "⎋[27;5;968~, INTERRUPT",
    "⎋[27;6;67~, INTERRUPT",
    "⎋[109;5u, ENTER",
    "⎋[57417u, LEFT",
    "⎋[57419;3u, TAKE_BACK",
    "⎋[57426u, DELETE",
    "⎋[114;5u, SEARCH_HISTORY",
    "⎋[6~, PAGE_DOWN",
    "⎋[3~, DELETE",
    "⎋[1;5D, WORD_LEFT",
    "⎋[?62;4c, UNKNOWN",
    "⎋[15~, UNKNOWN",
    "⎋[57376u, UNKNOWN",
    "⎋[9999999u, UNKNOWN",
    "⎋[1;, UNKNOWN"
  })
  void eachEncodingOfAKeyIsOneKey(String sent, Action action) {
    assertThat(keys(sent)).extracting(Key::action).containsExactly(action);
  }

  @Test
  void oneLineTypedAheadStillSendsButALineWithMoreBehindItDoesNot() {
    assertThat(keys("go\r")).extracting(Key::action).containsExactly(Action.TEXT, Action.ENTER);
    assertThat(keys("a\r\n\tb\r")).extracting(Key::text).containsExactly("a\n\tb\n");
  }

  @Test
  void aPasteIsKeptAsItIsAndShownAsText() {
    assertThat(type("⎋[200~~⎋[31m\003⎋[201~")).isEqualTo("~\033[31m\003");
    assertThat(editor.frame(40, 3, true).beforeCursor().toString()).isEqualTo("› ~\\x1b[31m\\x03");
  }

  @Test
  void theKeypadAndShiftedKeysType() {
    assertThat(type("⎋[57407u⎋[57399;129u⎋[57409u⎋[97;2u⎋[49:33;2u⎋[27;2;66~")).isEqualTo("80.A!B");
  }

  @Test
  void controlCharactersThatTmuxEncodesInAPasteAreDecoded() {
    assertThat(type("⎋[200~one⎋[27;5;106~two⎋[106;5u⎋[9uthree⎋[201~"))
        .isEqualTo("one\ntwo\n\tthree");
  }

  @Test
  void aJoinedEmojiOrAnAccentedLetterIsOneCharacter() {
    assertThat(type("a👩‍💻e\u0301z⎋[D\177⎋[D⎋[3~")).isEqualTo("az");
  }

  @Test
  void wordsAndLinesAreCutAndBroughtBack() {
    assertThat(type("one two\027\001\031 ⎋fx")).isEqualTo("two onex ");
    assertThat(type("⎋\rsecond⎋[A\013")).isEqualTo("two on\nsecond ");
  }

  @Test
  void lookingAtHistoryLosesNoDraft() {
    type("sent");
    editor.clear();
    assertThat(type("draft⎋[A⎋[A")).isEqualTo("sent");
    assertThat(type("⎋[B⎋[B")).isEqualTo("draft");
    type("⎋[A");
    editor.clear();
    assertThat(editor.text()).isEqualTo("draft");
  }

  @Test
  void aLongDraftShowsTheRowsAroundItsCursor() {
    editor.replace(IntStream.range(0, 50_000).mapToObj(Integer::toString).collect(joining("\n")));
    type("⎋[A⎋[A⎋[A");
    Screen.Frame frame = editor.frame(20, 3, true);

    assertThat(frame.rows())
        .extracting(AttributedString::toString)
        .containsExactly("⋮ 49995", "  49996", "⋮ 49997");
    assertThat(frame.cursorRow()).isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "พี่, พี",
    "น้ำ, น้",
    "कि, क",
    "بَ, ب",
    "שׁ, ש",
    "ae\u0301, a",
    "a🇹🇭, a",
    "a1️⃣, a",
    "a👍🏽, a"
  })
  void backspaceTakesBackWhatOneKeyTyped(String typed, String left) {
    assertThat(type(typed + "\177")).isEqualTo(left);
  }

  @Test
  void aLongPasteIsOneCharacterUntilItIsUnfolded() {
    String log = "a line\n".repeat(5_000);
    String paste = "⎋[200~" + log + "⎋[201~";
    assertThat(type("see ⎋[C" + paste + "!⎋[D⎋[D>")).isEqualTo("see >" + log + "!");
    assertThat(editor.frame(40, 3, true).rows())
        .extracting(AttributedString::toString)
        .containsExactly("› see >[5000 lines pasted]! ");

    assertThat(type("\001^\005$⎋[D⎋[D\177")).isEqualTo("^see >!$");
    assertThat(type(paste + "\t\177")).isEqualTo("^see >" + log.strip() + "!$");
    assertThat(editor.frame(40, 3, true).beforeCursor().toString()).isEqualTo("  a line");
  }

  @Test
  void noSequenceOfKeysLeavesTheCursorOrTheWindowInsideAPaste() {
    Random random = new Random(1);
    String log = "x\n".repeat(1_500);
    List<Action> actions =
        List.of(
            Action.LEFT,
            Action.RIGHT,
            Action.WORD_LEFT,
            Action.WORD_RIGHT,
            Action.HOME,
            Action.END,
            Action.UP,
            Action.DOWN,
            Action.BACKSPACE,
            Action.DELETE,
            Action.CUT_WORD,
            Action.CUT_TO_START,
            Action.CUT_TO_END,
            Action.NEWLINE);
    for (int step = 0; step < 2_000; step++) {
      int pick = random.nextInt(actions.size() + 3);
      editor.edit(
          pick < actions.size()
              ? Key.of(actions.get(pick))
              : Key.text(pick == actions.size() ? log : "a b"));
      assertThat(editor.text().replace(log, "")).doesNotContain("x");
      assertThat(editor.frame(60, 1_000, true).rows().toString()).doesNotContain("x");
    }
  }
}
