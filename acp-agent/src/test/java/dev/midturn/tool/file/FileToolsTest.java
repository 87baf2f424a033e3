package dev.midturn.tool.file;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.Tool;
import dev.midturn.protocol.content.Location;
import dev.midturn.protocol.content.PlanEntry;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.tool.OutputLimit;
import dev.midturn.tool.ToolFixture;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileToolsTest extends ToolFixture {
  @Test
  void aLongFileIsReadInPartsThatAddUp() throws Exception {
    String text =
        IntStream.rangeClosed(1, 3000)
            .mapToObj(i -> "é😀 line " + i + " " + "x".repeat(i % 90) + "\n")
            .collect(joining());
    write("a", "\ufeff" + text.replace("\n", "\r\n"));
    StringBuilder read = new StringBuilder();
    Matcher more = Pattern.compile("\\[Lines \\d+-\\d+. Go on with offset (\\d+).]$").matcher("");
    String part = run("read_file", "path", "a");
    while (more.reset(part).find()) {
      assertThat(more.start()).isLessThanOrEqualTo(OutputLimit.CHARS);
      read.append(part, 0, more.start());
      part = run("read_file", "path", "a", "offset", Integer.parseInt(more.group(1)));
    }
    List<String> lines = text.lines().toList();
    assertThat(read + part)
        .isEqualTo(
            IntStream.range(0, 3000)
                .mapToObj(i -> (i + 1) + "\t" + lines.get(i) + "\n")
                .collect(joining()));
  }

  @Test
  void offsetAndLimitPickLines() throws Exception {
    write("a", "1\n2\n3\n");
    assertThat(run("read_file", "path", "a", "offset", 2, "limit", 1))
        .isEqualTo("2\t2\n[Lines 2-2. Go on with offset 3.]");
    assertThatThrownBy(() -> run("read_file", "path", "a", "offset", 4))
        .hasMessage("The file ends before line 4.");
    assertThatThrownBy(() -> run("read_file", "path", "a", "limit", "1"))
        .hasMessageContaining("limit must be a whole number");
  }

  @Test
  void aGigabyteFileIsReadInPartAndNeverEdited() throws Exception {
    try (RandomAccessFile file =
        new RandomAccessFile(write("big", "x".repeat(200_000)).toFile(), "rw")) {
      file.setLength(1L << 30);
    }
    assertThat(run("read_file", "path", "big"))
        .hasSizeLessThan(31_000)
        .contains("Line 1 is too long");
    assertThatThrownBy(() -> edit("big", "x", "y")).hasMessageContaining("over 4 MiB");
  }

  @Test
  void whatIsNotATextFileIsNamedForWhatItIs() throws Exception {
    write("image", "PNG\0\1");
    run("run_command", "command", "mkfifo pipe");
    Map.of(
            "image",
            "binary file",
            "pipe",
            "not a regular file",
            ".",
            "is a folder",
            "absent",
            "does not exist")
        .forEach(
            (path, message) -> {
              assertThatThrownBy(() -> run("read_file", "path", path))
                  .hasMessageContaining(message);
              assertThatThrownBy(() -> edit(path, "PNG", "GIF")).hasMessageContaining(message);
            });
  }

  @Test
  void aWriteShowsItsDiffAndChangesNothingUntilItRuns() throws Exception {
    Tool.Action action = prepare("write_file", "path", "new/a", "content", "text");
    assertThat(action.preview().content())
        .containsExactly(new ToolCallContent.Diff(root.resolve("new/a").toString(), null, "text"));
    assertThat(action.scope()).isEqualTo("changes to new/a");
    assertThat(action.scopeKey())
        .isNotEqualTo(prepare("write_file", "path", "new/b", "content", "text").scopeKey());
    assertThat(root).isEmptyDirectory();
    action.run(context);
    assertThat(root.resolve("new").toFile().list()).containsExactly("a");
    assertThat(root.resolve("new/a")).hasContent("text");
  }

  @Test
  void changesKeepLineEndsBomAndMode() throws Exception {
    Path file = write("a", "\ufeffone\r\ntwo\r\nthree\nfour");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-x---"));
    edit("a", "one\ntwo", "1\n$2\n\\");
    edit("a", "four", "4\n5");
    assertThat(Files.readString(file)).isEqualTo("\ufeff1\r\n$2\r\n\\\r\nthree\n4\n5");
    read("a");
    run("write_file", "path", "a", "content", "x\ny\n");
    assertThat(Files.readString(file)).isEqualTo("\ufeffx\r\ny\r\n");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rwxr-x---");
  }

  @Test
  void aMissingOrAmbiguousMatchIsExplained() throws Exception {
    write("a", "if (a) {\n\tgo();\n}\naaa\ngo();\n");
    assertThatThrownBy(() -> edit("a", "go();", "x"))
        .hasMessageContaining("more than once in a, at lines 2, 5.");
    assertThatThrownBy(() -> edit("a", "aa", "x")).hasMessageContaining("more than once");
    assertThatThrownBy(() -> edit("a", "if (a) {\n  go();", "x"))
        .hasMessageContainingAll("white space", "line 1", "\tgo();");
    assertThatThrownBy(() -> edit("a", "}\nbbb", "x"))
        .hasMessageContainingAll("first line is at line 3", "}\naaa");
    assertThatThrownBy(() -> edit("a", "stop", "x"))
        .hasMessageContaining("not found in a. Read the file");
    assertThatThrownBy(() -> edit("a", "", "x")).hasMessageContaining("old_text is empty");
  }

  @Test
  void aFileThatIsNotUtf8IsLeftAlone() throws Exception {
    byte[] latin1 = "café x".getBytes(StandardCharsets.ISO_8859_1);
    Path file = Files.write(root.resolve("a"), latin1);
    assertThatThrownBy(() -> edit("a", "x", "y")).hasMessageContaining("not UTF-8");
    assertThatThrownBy(() -> run("write_file", "path", "a", "content", "y"))
        .hasMessageContaining("not UTF-8");
    assertThat(file).hasBinaryContent(latin1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"existing", "new"})
  void aFileThatChangedSinceItsDiffIsNotOverwritten(String name) throws Exception {
    write("existing", "old");
    read("existing");
    Tool.Action action = prepare("write_file", "path", name, "content", "model's");
    Path file = write(name, "user's");
    assertThatThrownBy(() -> action.run(context))
        .hasMessageContaining("changed while this call waited");
    assertThat(file).hasContent("user's");
  }

  @Test
  void theDiffOfALargeFileIsTheChangedLines() throws Exception {
    String filler = "filler\n".repeat(20_000);
    Path file = write("a", filler + "an old line\n" + filler);
    Tool.Preview preview =
        prepare("edit_file", "path", "a", "old_text", "old", "new_text", "odd").preview();
    assertThat(preview.content())
        .containsExactly(
            new ToolCallContent.Diff(file.toString(), "an old line\n", "an odd line\n"));
    assertThat(preview.locations()).containsExactly(new Location(file.toString(), 20_001));
  }

  @Test
  void aPlanIsHandedToTheSession() throws Exception {
    Tool.Action action =
        prepare(
            "update_plan", "entries", List.of(Map.of("content", "Test", "status", "in_progress")));
    assertThat(action.run(context).plan())
        .containsExactly(
            new PlanEntry("Test", PlanEntry.Priority.MEDIUM, PlanEntry.Status.IN_PROGRESS));
  }

  /** ← stands for a carriage return and ↓ for a line feed. */
  @ParameterizedTest
  @CsvSource({
    "a←↓b↓c↓, a↓b↓C↓, a←↓b↓C↓",
    "a↓b←↓c←↓, a↓b↓C↓, a↓b←↓C←↓",
    "a↓b←↓c↓, new↓a↓b↓more↓c↓, new↓a↓b←↓more←↓c↓",
    "a←↓↓b↓←↓c↓, b↓↓c↓, b↓←↓c↓",
    "a←↓b, a↓b↓c, a←↓b←↓c"
  })
  void unchangedLinesKeepTheirEnds(String stored, String written, String wanted) throws Exception {
    Path file = write("a", withEnds(stored));
    read("a");
    run("write_file", "path", "a", "content", withEnds(written));
    assertThat(Files.readString(file)).isEqualTo(withEnds(wanted));

    write("a", withEnds(stored));
    edit("a", read("a"), withEnds(written));
    assertThat(Files.readString(file)).isEqualTo(withEnds(wanted));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
  void utf16IsTextAndKeepsItsEncoding(Charset charset) throws Exception {
    Path file = Files.write(root.resolve("a"), "\ufeffdéjà\r\n😀 vu\r\n".getBytes(charset));

    assertThat(read("a")).isEqualTo("déjà\n😀 vu\n");
    assertThat(run("search", "pattern", "^déjà|vu$")).isEqualTo("a:1:déjà\na:2:😀 vu");
    edit("a", "vu", "lu");
    assertThat(file).hasBinaryContent("\ufeffdéjà\r\n😀 lu\r\n".getBytes(charset));
    run("write_file", "path", "a", "content", "new\n");
    assertThat(file).hasBinaryContent("\ufeffnew\r\n".getBytes(charset));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5 << 20})
  void aFileThatIsNotUtf8SaysSoWhenItIsRead(int padding) throws Exception {
    String rest = "\n".repeat(padding);
    Files.write(root.resolve("old"), ("déjà" + rest).getBytes(StandardCharsets.ISO_8859_1));
    write("valid", "d\ufffd" + rest);

    assertThat(read("old")).startsWith("d\ufffdj\ufffd").contains("not UTF-8");
    assertThat(read("valid")).doesNotContain("not UTF-8");
  }

  private static String withEnds(String text) {
    return text.replace('←', '\r').replace('↓', '\n');
  }
}
