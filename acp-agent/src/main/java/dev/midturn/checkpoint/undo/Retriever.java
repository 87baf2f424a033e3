package dev.midturn.checkpoint.undo;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.midturn.checkpoint.archive.Contents;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.git.Git;
import dev.midturn.git.ObjectFiles;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.io.input.BoundedInputStream;

/** Makes sure that the archive has an intact copy of a version, before anything depends on that. */
final class Retriever implements AutoCloseable {

  private final Contents contents;
  private final List<Git> repositories;
  private final List<Process> readers = new ArrayList<>();

  /** What the archive has not copied is looked for in {@code repositories}. */
  Retriever(Contents contents, List<Git> repositories) {
    this.contents = contents;
    this.repositories = repositories;
  }

  /** False if the content is not to be had. */
  boolean retrieve(Path path, Version version) throws IOException {
    Path kept = contents.fileOf(path, version);
    if (version.equals(Version.GIT_OBJECT)) {
      return ObjectFiles.isIntact(path, kept);
    } else if ((Files.exists(kept) && Contents.idOf(kept) == version.id())
        || contents.expand(version.id())) {
      return true;
    }
    for (int i = 0; i < repositories.size(); i++) {
      if (readers.size() == i) {
        readers.add(repositories.get(i).start("cat-file", "--batch=%(objecttype) %(objectsize)"));
      }
      if (read(readers.get(i), version.id())) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() {
    readers.forEach(Process::destroy);
  }

  private boolean read(Process git, long id) throws IOException {
    git.getOutputStream().write((HexFormat.of().toHexDigits(id) + "\n").getBytes(US_ASCII));
    git.getOutputStream().flush();
    InputStream in = git.getInputStream();
    String header = line(in);
    if (!header.startsWith("blob ")) {
      return false;
    }
    long size = Long.parseLong(header.substring("blob ".length()));
    InputStream blob = BoundedInputStream.builder().setInputStream(in).setMaxCount(size).get();
    long kept = contents.keep(draft -> Files.copy(blob, draft));
    in.skipNBytes(1);
    return kept == id;
  }

  private static String line(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("git cannot read the snapshots");
      }
      line.write(next);
    }
    return line.toString(US_ASCII);
  }
}
