package dev.midturn.tool.search;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Tool;
import dev.midturn.protocol.json.Json;
import dev.midturn.tool.ToolFixture;
import dev.midturn.tool.file.WorkspaceBoundary;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SearchTest extends ToolFixture {
  @Test
  void whatGitIgnoresIsLeftOutAndLinksAreNotFollowed() throws Exception {
    write(".gitignore", "\ufeffbuild/\r\n*.log\r\n/top\r\n");
    write("sub/.gitignore", "!keep.log\n/local\n");
    write(".git/info/exclude", "mine\n");
    for (String name :
        List.of(
            "a",
            "top",
            "mine",
            "x.log",
            "build/out",
            "sub/top",
            "sub/keep.log",
            "sub/local",
            "sub/deep/local")) {
      write(name, "needle");
    }
    Files.createSymbolicLink(
        root.resolve("link"), Files.writeString(outside.resolve("secret"), "needle"));
    Files.createSymbolicLink(root.resolve("up"), outside);
    assertThat(run("list_files").lines())
        .containsExactly(
            ".gitignore",
            "a",
            "link",
            "sub/.gitignore",
            "sub/deep/local",
            "sub/keep.log",
            "sub/top",
            "up");
    assertThat(run("search", "pattern", "needle").lines())
        .containsExactly(
            "a:1:needle", "sub/keep.log:1:needle", "sub/top:1:needle", "sub/deep/local:1:needle");
  }

  @Test
  void matchesComeInTheOrderOfTheWalkHoweverManyCoresSearch() throws Exception {
    for (int i = 1000; i < 2500; i++) {
      write("f" + i, i % 5 == 0 ? "needle" : "hay");
    }

    List<String> lines = run("search", "pattern", "needle").lines().toList();

    assertThat(lines.subList(0, 200))
        .isEqualTo(
            IntStream.range(0, 200).mapToObj(i -> "f" + (1000 + 5 * i) + ":1:needle").toList());
    assertThat(lines.subList(200, lines.size()))
        .singleElement()
        .asString()
        .contains("more matches");
  }

  @Test
  void theRulesOfAnEnclosingRepositoryApplyUnlessTheyIgnoreTheWorkspace() throws Exception {
    Files.createDirectory(outside.resolve(".git"));
    write("a", "");
    write("b", "");
    Files.writeString(outside.resolve(".gitignore"), "/work space/a");
    assertThat(run("list_files")).isEqualTo("b");
    Files.writeString(outside.resolve(".gitignore"), "*");
    assertThat(run("list_files")).isEqualTo("a\nb");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      *.ts|a.ts src/[id]/c.ts src/b.ts
      **/*.ts|a.ts src/[id]/c.ts src/b.ts
      ./*.ts|a.ts
      src/*.{ts,md}|src/b.md src/b.ts
      src/|src/[id]/c.ts src/b.md src/b.ts
      ROOT/src/[id]|src/[id]/c.ts
      [!b].t?|a.ts src/[id]/c.ts
      .|a.ts src/[id]/c.ts src/b.md src/b.ts
      *.go|No files match.
      """)
  void globsSelectAsPeopleExpect(String glob, String files) throws Exception {
    for (String name : List.of("a.ts", "src/b.ts", "src/b.md", "src/[id]/c.ts")) {
      write(name, "");
    }
    assertThat(
            run("list_files", "pattern", glob.replace("ROOT", root.toString())).replace('\n', ' '))
        .isEqualTo(files);
  }

  @Test
  void badPatternsAreExplained() {
    assertThatThrownBy(() -> run("list_files", "pattern", "*/../a"))
        .hasMessageContaining(".. after a wildcard");
    assertThatThrownBy(() -> run("list_files", "pattern", "{a"))
        .hasMessageContaining("not a valid glob");
    assertThatThrownBy(() -> run("search", "pattern", "f(")).hasMessageContaining("Unclosed group");
  }

  @Test
  void resultsAreBoundedAndTheShallowFilesComeFirst() throws Exception {
    for (int i = 0; i < 1010; i++) {
      write("a/" + i, "hit");
    }
    write("z", "hit");
    assertThat(run("list_files").lines())
        .hasSize(1001)
        .endsWith(
            "z", "[11 more files are left out, the most deeply nested ones. Narrow the pattern.]");
    assertThat(run("search", "pattern", "hit").lines())
        .hasSize(201)
        .last()
        .asString()
        .contains("more matches");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "abcabca",
        "^cab.*abc$",
        "abcabcb?aa",
        "bbbbbbbc*a",
        "aaaaaa|cccccc",
        "(?i)CCCCCC",
        "\\babca b",
        ".*aabbcc{0}a",
        "^ a{4}"
      })
  void findsTheSameLinesAsMatchingEachAlone(String regex) throws Exception {
    Random random = new Random(1);
    List<String> lines =
        Stream.generate(
                () ->
                    random
                        .ints(random.nextInt(30), 0, 5)
                        .mapToObj(i -> "abc é".substring(i, i + 1))
                        .collect(joining()))
            .limit(60_000)
            .toList();
    write("a", String.join("\r\n", lines));
    Pattern pattern = Pattern.compile(regex);
    List<String> expected =
        IntStream.range(0, lines.size())
            .filter(i -> pattern.matcher(lines.get(i)).find())
            .mapToObj(i -> "a:" + (i + 1) + ":" + lines.get(i))
            .toList();
    assertThat(expected).isNotEmpty();
    assertThat(run("search", "pattern", regex).lines()).isEqualTo(expected);
  }

  @Test
  void binariesAreSkippedAndAHugeLineShowsItsMatch() throws Exception {
    write("binary", "needle\0");
    write("long", "x".repeat(256 * 1024 - 3) + "needle" + "x".repeat(300_000) + "needle\nneedle");
    assertThat(run("search", "pattern", "needle"))
        .matches("long:1:…x{100}needlex{194}…\nlong:2:needle");
  }

  @Test
  void aRunawayPatternEndsAtTheTimeLimitWithWhatWasFound() throws Exception {
    write("a", "x".repeat(12) + "y\ny" + "x".repeat(200));
    SearchTool search =
        new SearchTool(new WorkspaceBoundary(root, List.of()), Duration.ofSeconds(1));
    Tool.Output output = search.prepare("{\"pattern\":\"(.*x){12}y\"}", abort).run(context);
    assertThat(output.failed()).isTrue();
    assertThat(output.text()).startsWith("a:1:").contains("took too long");
    awaitEndOfScans();
  }

  /** These backtrack or repeat without reading a character. */
  @ParameterizedTest
  @CsvSource({"(|), 60", "^?, 60", "'(?:(?:(?:){9999}){9999}){9999}', 9", "'\\z{0,1}', 60"})
  void aPatternThatReadsNothingAlsoStopsUsingTheCpu(String part, int times) throws Exception {
    write("a", "x\n");
    SearchTool search =
        new SearchTool(new WorkspaceBoundary(root, List.of()), Duration.ofMillis(100));
    String arguments = Json.write(Map.of("pattern", part.repeat(times) + "(?!)"));

    assertThat(search.prepare(arguments, abort).run(context).text()).contains("too long");
    awaitEndOfScans();
  }

  private static void awaitEndOfScans() throws InterruptedException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("scan")) {
        thread.join();
      }
    }
  }

  @Test
  void aRunawayPatternCanBeAbortedAndADeepOneIsAnError() throws Exception {
    write("a", "qy" + "x".repeat(100_000));
    assertThatThrownBy(() -> run("search", "pattern", "(x|yz)+q"))
        .hasMessageContaining("repeats a group too often");
    Future<Tool.Output> running = start(prepare("search", "pattern", "(.*x){12}y"));
    abort.raise();
    assertThatThrownBy(running::get).hasCauseInstanceOf(AbortSignal.Aborted.class);
  }
}
