package dev.midturn.tool.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks the profile's text on any system. On a Mac the other tests here run it. */
class SeatbeltTest {
  @Test
  void theProfileAndTheLinksFollowTheRules(@TempDir Path temp) throws IOException {
    Path folder = temp.toRealPath();
    Path home = folder.resolve("user");
    Path root = Files.createDirectories(home.resolve("a\") (allow default/web")).getParent();
    Path secret = Files.createFile(root.resolve("web/.env"));
    Seatbelt seatbelt = new Seatbelt("sandbox-exec");
    Keeper keeper = new Keeper(mock(Process.class), 1, folder);
    Files.createDirectory(keeper.files());
    Files.createDirectory(keeper.temp());
    Layout layout =
        new Layout(seatbelt, keeper, home, Files.createDirectory(folder.resolve("own")));
    FileRules rules = layout.baseRules();
    rules.allowWriting(root);
    rules.hide(secret);
    rules.replace(home.resolve(".gitconfig"), layout.fileOf("cleaned"));

    List<String> line =
        seatbelt.wrapper(
            rules,
            keeper,
            new MountPoints(layout.homeRule(), folder.resolve("ledger")),
            root,
            Set.of(5432));

    String profile = line.get(line.indexOf("-p") + 1);
    assertThat(profile).doesNotContain("allow default");
    for (String parameter : line.subList(1, line.indexOf("-p"))) {
      String[] parts = parameter.substring(2).split("=", 2);
      profile = profile.replace("(param \"" + parts[0] + "\")", parts[1]);
    }
    assertThat(profile)
        .containsSubsequence(
            "(deny default)",
            "(allow file-read-data (literal " + home + "))",
            "(deny file-read-data file-read-xattr file-write* (subpath " + home + "))",
            "(allow file-read-data file-read-xattr file-write* (subpath " + root + "))",
            "(deny file-read-data file-read-xattr file-write* (subpath " + secret + "))",
            "(allow file-read-data file-read-xattr file-write* (subpath " + layout.home() + "))",
            "(deny file-write-unlink (literal " + secret.getParent() + "))",
            "(deny network-outbound (remote ip \"localhost:5432\"))");
    assertThat(layout.home().resolve(".gitconfig")).hasContent("cleaned");
  }
}
