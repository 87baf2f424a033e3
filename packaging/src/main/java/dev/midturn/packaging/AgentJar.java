package dev.midturn.packaging;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.file.PathUtils;

/** The files of the jar that holds the agent and all of its libraries. */
record AgentJar(SortedMap<String, byte[]> files) {
  private static final Pattern LICENCE =
      Pattern.compile("(.*/)?[^/]*(LICENSE|NOTICE)(\\.md|\\.txt|\\.zentus)?|about\\.html");
  private static final Pattern NATIVE_LIBRARY = Pattern.compile(".*\\.(so|dylib|jnilib|dll)");

  static AgentJar read(Path jar) throws IOException {
    SortedMap<String, byte[]> files = new TreeMap<>();
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (!entry.isDirectory()) {
          try (InputStream content = zip.getInputStream(entry)) {
            files.put(entry.getName(), content.readAllBytes());
          }
        }
      }
    }
    return new AgentJar(files);
  }

  /** The jar is not marked as multi-release, so classes for later Javas are never loaded. */
  List<String> classesAndResources() {
    return files.keySet().stream()
        .filter(name -> !name.startsWith("META-INF/versions/"))
        .filter(NATIVE_LIBRARY.asMatchPredicate().negate())
        .toList();
  }

  List<String> classes() {
    return classesAndResources().stream().filter(name -> name.endsWith(".class")).toList();
  }

  List<String> licences() {
    return files.keySet().stream().filter(LICENCE.asMatchPredicate()).toList();
  }

  boolean has(String name) {
    return files.containsKey(name);
  }

  byte[] content(String name) throws NoSuchFileException {
    byte[] content = files.get(name);
    if (content == null) {
      throw new NoSuchFileException(name, null, "not in the agent's jar");
    }
    return content;
  }

  void extract(String name, Path file) throws IOException {
    PathUtils.createParentDirectories(file);
    Files.write(file, content(name));
  }
}
