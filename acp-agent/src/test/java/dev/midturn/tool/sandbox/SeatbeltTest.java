package dev.midturn.tool.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks the text of the profile. No test runs sandbox-exec. */
class SeatbeltTest {
  @Test
  void deeperRulesComeLaterAndNoPathIsPartOfTheProfile(@TempDir Path folder) throws IOException {
    Path root =
        Files.createDirectories(folder.resolve("a\") (allow default/web")).getParent().toRealPath();
    Path secret = Files.createFile(root.resolve("web/.env"));
    FileRules rules = new FileRules();
    rules.hide(secret);
    rules.allowWriting(root);

    List<String> line =
        new Seatbelt("sandbox-exec")
            .wrapper(rules, new Keeper(mock(Process.class), 1, folder), root, "");

    assertThat(line).contains("-DP0=" + root, "-DP1=" + secret, "-DP2=" + secret.getParent());
    assertThat(line.get(line.indexOf("-p") + 1))
        .doesNotContain("allow default", "network")
        .containsSubsequence(
            "(deny default)",
            "(allow file-read-data file-write* (subpath (param \"P0\")))",
            "(deny file-read-data file-write* (subpath (param \"P1\")))",
            "(deny file-write-unlink (literal (param \"P2\")))");
  }
}
