package dev.midturn.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.config.OwnerOnly;
import dev.midturn.port.Grants;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A workspace's grants, as one empty file each in a folder of midturn's own. So several processes
 * can add and revoke them with no lock.
 *
 * @param kind what they are grants of; empty for the prefixes of commands
 */
record GrantFolder(Path dataDir, Path workspace, String kind) implements Grants {
  @Override
  public List<String> list() {
    try (Stream<Path> files = Files.list(folder())) {
      return files
          .map(file -> URLDecoder.decode(String.valueOf(file.getFileName()), UTF_8))
          .sorted()
          .toList();
    } catch (IOException e) {
      return List.of(); // None has been given yet; and in doubt, the user is asked.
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
    UUID name = UUID.nameUUIDFromBytes(workspace.toRealPath().toString().getBytes(UTF_8));
    return dataDir.resolve("permissions").resolve(kind.isEmpty() ? "" + name : name + "." + kind);
  }
}
