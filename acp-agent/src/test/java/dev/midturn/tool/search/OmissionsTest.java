package dev.midturn.tool.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.tool.ToolFixture;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Listing and searching never say "nothing there" of a place where they did not look. */
class OmissionsTest extends ToolFixture {
  @ParameterizedTest
  @ValueSource(strings = {"vendor/", "vendor/lib", "vendor/**", "lib", "*"})
  void anIgnoredPathIsUsedIfItIsNamedAndReportedIfNot(String rule) throws Exception {
    write(".gitignore", rule);
    write("vendor/lib/a.js", "needle");

    for (String glob : List.of("vendor/lib", "vendor/lib/a.js", "./vendor/lib/*.js")) {
      assertThat(search(glob)).isEqualTo("vendor/lib/a.js:1:needle");
      assertThat(run("list_files", "pattern", glob)).isEqualTo("vendor/lib/a.js");
    }
    assertThat(search("")).contains("git ignores them: ", "vendor/");
    assertThat(run("list_files", "pattern", "*.js")).contains("git ignores them: vendor/");
    assertThat(search("src/*.js")).isEqualTo("No matches: there was no file to search.");
  }

  @Test
  void aBinaryFileIsSearchedIfItIsNamedAndReportedIfNot() throws Exception {
    write("src/key.js", "needle\0\n");

    assertThat(search("key.js")).isEqualTo("src/key.js:1:needle␀");
    assertThat(search("*.js")).contains("they are binary: src/key.js.");
  }

  @Test
  void aLinkIsFollowedIfItIsNamedAndReportedIfNot() throws Exception {
    write(".gitignore", "store");
    Files.createSymbolicLink(root.resolve("lib"), write("store/a.js", "needle").getParent());
    Files.createSymbolicLink(root.resolve("store/loop"), root);
    Files.createSymbolicLink(root.resolve("out"), outside);

    assertThat(search("lib/*.js")).isEqualTo("lib/a.js:1:needle");
    assertThat(search("lib")).isEqualTo("lib/a.js:1:needle");
    assertThat(search("*.js")).contains("not followed: lib, out.");
    assertThat(
            prepare("search", "pattern", "needle", "glob", "out/*").has(Tool.Trait.READS_OUTSIDE))
        .isTrue();
  }

  @Test
  void aFileThatIsNotUtf8GivesItsAsciiAndSaysSo() throws Exception {
    Files.write(root.resolve("old"), "déjà needle".getBytes(ISO_8859_1));
    write("new", "é".repeat(200_000) + "€".repeat(200_000));

    assertThat(search("")).startsWith("old:1:d").contains("Not UTF-8", ": old.]");
    assertThat(run("search", "pattern", "déjà")).contains("Not UTF-8", ": old.]");
    assertThat(run("search", "pattern", "absent")).isEqualTo("No matches.");
  }

  @Test
  void aFileWhoseNameIsNotUtf8IsStillSearched() throws Exception {
    shell("echo needle > \"$(printf 'caf\\351')\"");

    assertThat(search("")).isEqualTo("caf\ufffd:1:needle");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"[user-id]", "[[...slug]]", "[...all]", "(group)", "{{name}}", "{id}", "[z]"})
  void realNamesMatchAsWritten(String folder) throws Exception {
    String page = "app/" + folder + "/page.tsx";
    write(page, "");

    assertThat(run("list_files", "pattern", "**/" + folder + "/*.tsx")).isEqualTo(page);
    write("app/z/page.tsx", "");
    assertThat(run("list_files", "pattern", "app/" + folder + "/*.tsx")).isEqualTo(page);
  }

  @Test
  void aNegatedGlobIsRefusedNotMatchedAsAName() {
    assertThatThrownBy(() -> search("!*.md")).hasMessageContaining("cannot leave files out");
  }

  private String search(String glob) throws ToolException {
    return run("search", "pattern", "needle", "glob", glob);
  }
}
