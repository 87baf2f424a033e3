package dev.midturn.checkpoint;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A folder with ignored, large, linked and private files and repositories, and ways to change it.
 */
final class RandomWorkspace {
  static final int LARGE_BYTES = 40_000;
  private static final List<String> FOLDERS =
      List.of("", "", "app", "app/uploads", "lib", "hr", "nested", "web", "server");
  private static final List<String> NAMES = List.of("a", "b", "A", "dev.db", "x.py", "web");

  /** A file or a link. */
  record Content(String mode, String text) {}

  @FunctionalInterface
  private interface Io {
    void run() throws IOException, InterruptedException;
  }

  final Path root;
  private final Random random;
  private final Set<String> everWritten = new HashSet<>();

  RandomWorkspace(Path root, Random random) {
    this.root = root;
    this.random = random;
    io(() -> Files.createDirectories(root.resolve("web/node_modules/x")));
    io(
        () ->
            Files.writeString(
                root.resolve(".gitignore"), "/app/uploads/\nlib/\n*.db\nnode_modules\n"));
    Stream.generate(this::anyFile).limit(5).forEach(file -> write(file, "user"));
    if (random.nextInt(3) == 0) {
      git(
          random.nextBoolean() ? "." : "nested",
          "git init -q --template=; git add -f .; git commit -q --allow-empty -m 1"
              + (random.nextBoolean() ? "; git repack -qdn" : ""));
    }
    Stream.generate(this::anyFile).limit(4).forEach(file -> write(file, "user"));
    if (random.nextBoolean()) {
      write(root.resolve(pick(List.of("large", "hr/large", "app/large"))), "user");
    }
    io(() -> Files.createSymbolicLink(root.resolve("link"), Path.of("to " + random.nextLong())));
    read(root).values().forEach(content -> everWritten.add(content.text()));
  }

  Path anyFile() {
    return root.resolve(pick(FOLDERS)).resolve(pick(NAMES));
  }

  /** Gives {@code file} a content that no file has had. False if something else is in its way. */
  boolean write(Path file, String author) {
    if (Files.isDirectory(file) || Files.isSymbolicLink(file) || !makeParent(file)) {
      return false;
    }
    String text =
        author
            + " "
            + Long.toHexString(random.nextLong())
            + " ".repeat(isLarge(file) ? LARGE_BYTES : 1)
            + "end";
    everWritten.add(text);
    boolean secret = file.startsWith(root.resolve("hr"));
    io(() -> Files.writeString(file, text));
    io(
        () ->
            Files.setPosixFilePermissions(
                file, PosixFilePermissions.fromString(secret ? "rw-------" : "rw-r--r--")));
    return true;
  }

  /**
   * Does what a command might. As in the sandbox, it cannot change a file that is too large, or
   * write one that is {@code readOnly}.
   */
  String runCommand(List<Path> readOnly) {
    Path target =
        random.nextBoolean() ? anyFile() : root.resolve(pick(FOLDERS.subList(2, FOLDERS.size())));
    Path other = random.nextBoolean() ? anyFile() : root.resolve(pick(FOLDERS) + "2");
    String name = root.relativize(target).toString();
    switch (random.nextInt(10)) {
      case 0, 1 -> {
        write(target, "agent");
        return "write " + name;
      }
      case 2, 3 -> {
        remove(target);
        return "rm -r " + name;
      }
      case 4, 5 -> {
        if (Files.exists(target, NOFOLLOW_LINKS)
            && !other.startsWith(target)
            && !Files.isDirectory(other)
            && makeParent(other)) {
          io(() -> Files.deleteIfExists(other));
          io(() -> Files.move(target, other));
        }
        return "mv " + name + " " + root.relativize(other);
      }
      case 6 -> {
        if (Files.isRegularFile(target)) {
          io(
              () ->
                  Files.setPosixFilePermissions(
                      target, PosixFilePermissions.fromString("rwxr-xr-x")));
        }
        return "chmod " + name;
      }
      case 7 -> {
        String special = pick(List.of(".gitignore", "link", ".git", "nested/.git"));
        remove(root.resolve(special));
        return "rm -r " + special;
      }
      case 8 -> {
        for (Path file : walk(root)) {
          if (file.toString().matches(".*/[.]git/(index|objects/.*)")
              && Files.isRegularFile(file)
              && !readOnly.contains(file)) {
            var unused = file.toFile().setWritable(true);
            io(() -> Files.writeString(file, "overwritten"));
          }
        }
        remove(target);
        return "overwrite git's objects in place; rm -r " + name;
      }
      default -> {
        String script =
            pick(
                List.of(
                    "git clean -qfdx -e large -e node_modules",
                    "git commit -qam 2",
                    "git checkout -q .",
                    "git gc -q"));
        if (Files.exists(root.resolve(".git")) && !hasLargeFileWhereGitMayPutOne()) {
          git(".", script);
        }
        return script;
      }
    }
  }

  /** Whether {@code content} is all of what somebody once wrote. */
  boolean isWhole(Content content) {
    return everWritten.contains(content.text());
  }

  static Map<Path, Content> read(Path folder) {
    Map<Path, Content> files = new TreeMap<>();
    for (Path path : walk(folder)) {
      io(
          () -> {
            if (Files.isSymbolicLink(path)) {
              files.put(path, new Content("link", Files.readSymbolicLink(path).toString()));
            } else if (Files.isRegularFile(path)) {
              String mode = PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
              files.put(path, new Content(mode, Files.readString(path, ISO_8859_1)));
            }
          });
    }
    return files;
  }

  static void delete(Path folder) {
    walk(folder).forEach(path -> io(() -> Files.delete(path)));
  }

  private void remove(Path target) {
    for (Path path : walk(target)) {
      if (!isLarge(path) && !path.toString().contains("node_modules")) {
        var unused = path.toFile().delete();
      }
    }
  }

  /** A checkout removes a folder that is in the way of a tracked file, with all that is in it. */
  private boolean hasLargeFileWhereGitMayPutOne() {
    return walk(root).stream()
        .filter(RandomWorkspace::isLarge)
        .flatMap(file -> Stream.of(root.relativize(file).toString().split("/", -1)))
        .anyMatch(NAMES::contains);
  }

  private boolean makeParent(Path file) {
    return file.getParent().toFile().isDirectory() || file.getParent().toFile().mkdirs();
  }

  private static boolean isLarge(Path file) {
    return file.endsWith("large");
  }

  /** Deepest first. */
  private static List<Path> walk(Path folder) {
    List<Path> paths = new ArrayList<>();
    if (Files.exists(folder, NOFOLLOW_LINKS)) {
      io(
          () -> {
            try (Stream<Path> all = Files.walk(folder)) {
              paths.addAll(all.sorted(Comparator.reverseOrder()).toList());
            }
          });
    }
    return paths;
  }

  private void git(String folder, String script) {
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", "mkdir -p " + folder + " && cd " + folder + " && " + script)
            .directory(root.toFile())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    builder.environment().put("GIT_CEILING_DIRECTORIES", root.getParent().toString());
    for (String role : List.of("AUTHOR", "COMMITTER")) {
      builder.environment().put("GIT_" + role + "_NAME", "a");
      builder.environment().put("GIT_" + role + "_EMAIL", "a@example.invalid");
    }
    io(() -> builder.start().waitFor());
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static void io(Io work) {
    try {
      work.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
