package dev.midturn.front.acp.v2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.protocol.content.ToolCallContent;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Git itself judges the patches. */
class GitPatchTest {
  @TempDir Path folder;

  static Stream<Arguments> changes() {
    String many = numbers(1, 6_000);
    return Stream.of(
        Arguments.of("a.txt", null, "new\n"),
        Arguments.of("a.txt", "", "first"),
        Arguments.of("a.txt", "last\n", ""),
        Arguments.of("a b.txt", "one\ntwo", "one\ntwo\n"),
        Arguments.of("a\"b.txt", "one\r\ntwo\r\n", "one\r\n2\r\n"),
        Arguments.of(
            "a.txt",
            numbers(1, 40),
            numbers(1, 5) + numbers(7, 30) + "@@ -1,2 +1,2 @@\n" + numbers(31, 40)),
        Arguments.of("a.txt", many, "0\n" + many),
        Arguments.of("a.txt", many, numbers(1, 9) + numbers(7_000, 13_000)));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void gitAppliesIt(String name, String before, String after) throws Exception {
    Path file = folder.resolve(name);
    if (before != null) {
      Files.writeString(file, before);
    }
    String patch = GitPatch.of(new ToolCallContent.Diff(file.toString(), before, after), null);
    Process git =
        new ProcessBuilder("git", "apply", "-p0", "--unsafe-paths")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    try (OutputStream in = git.getOutputStream()) {
      in.write(patch.getBytes(UTF_8));
    }
    String said = new String(git.getInputStream().readAllBytes(), UTF_8);

    assertThat(git.waitFor()).as(said).isZero();
    assertThat(Files.readString(file)).isEqualTo(after);
  }

  @Test
  void aPartOfALargeFileKeepsItsLineNumbers() {
    assertThat(GitPatch.of(new ToolCallContent.Diff("/é", "old\n", "new\n"), 500))
        .endsWith("+++ \"/\\303\\251\"\n@@ -500,1 +500,1 @@\n-old\n+new\n");
  }

  private static String numbers(int first, int last) {
    return IntStream.rangeClosed(first, last).mapToObj(number -> number + "\n").collect(joining());
  }
}
