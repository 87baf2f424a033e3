package dev.midturn.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/**
 * A .tar.gz with one folder at its top. It holds plain files that anyone may read: npm would drop a
 * link, and the builder's name and umask are not the user's.
 */
final class Tarball implements Closeable {
  private static final int PROGRAM = 0100755;
  private static final int DATA = 0100644;

  private final TarArchiveOutputStream tar;
  private final String top;

  Tarball(Path file, String top) throws IOException {
    this.top = top;
    tar =
        new TarArchiveOutputStream(
            new GzipCompressorOutputStream(
                new BufferedOutputStream(Files.newOutputStream(file)), smallest()),
            UTF_8.name());
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
  }

  void addAll(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
        add(folder, folder.relativize(file).toString());
      }
    }
  }

  void add(Path folder, String name) throws IOException {
    Path file = folder.resolve(name);
    begin(name, Files.size(file), Files.isExecutable(file) ? PROGRAM : DATA);
    Files.copy(file, tar);
    tar.closeArchiveEntry();
  }

  void addText(String name, String text) throws IOException {
    byte[] content = text.getBytes(UTF_8);
    begin(name, content.length, DATA);
    tar.write(content);
    tar.closeArchiveEntry();
  }

  private void begin(String name, long size, int mode) throws IOException {
    TarArchiveEntry entry = new TarArchiveEntry(top + "/" + name);
    entry.setSize(size);
    entry.setMode(mode);
    tar.putArchiveEntry(entry);
  }

  @Override
  public void close() throws IOException {
    tar.close();
  }

  private static GzipParameters smallest() {
    GzipParameters parameters = new GzipParameters();
    parameters.setCompressionLevel(Deflater.BEST_COMPRESSION);
    return parameters;
  }
}
