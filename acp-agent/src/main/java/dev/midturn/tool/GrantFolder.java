package dev.midturn.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.io.Folders;
import dev.midturn.io.OwnerOnly;
import dev.midturn.port.Grants;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;

/**
 * A workspace's grants, as one empty file each in a folder of midturn's own. So several processes
 * can add and revoke them with no lock.
 *
 * @param kind what they are grants of; empty for the prefixes of commands
 */
record GrantFolder(Path dataDir, Path workspace, String kind) implements Grants {
  @Override
  public List<String> list() {
    try {
      return Folders.names(folder()).stream()
          .map(name -> URLDecoder.decode(name, UTF_8))
          .sorted()
          .toList();
    } catch (IOException e) {
      return List.of(); // In doubt, the user is asked.
    }
  }

  @Override
  public void add(String prefix) throws IOException {
    OwnerOnly.createFolder(folder());
    Files.newByteChannel(
            file(prefix),
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
            OwnerOnly.FILE)
        .close();
  }

  @Override
  public void revoke(String prefix) throws IOException {
    Files.deleteIfExists(file(prefix));
  }

  private Path file(String prefix) throws IOException {
    return folder().resolve(URLEncoder.encode(prefix, UTF_8));
  }

  private Path folder() throws IOException {
    String name = Folders.digestOf(workspace.toRealPath());
    return dataDir.resolve("permissions").resolve(kind.isEmpty() ? name : name + "." + kind);
  }
}
