package dev.midturn.conformance.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Stage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Generates committed repositories in a folder that is kept from round to round. */
record Repositories(Stage stage, Path lasting) {
  private static final List<String> WORDS =
      List.of(
          "return",
          "value",
          "final",
          "String",
          "index",
          "if",
          "(size)",
          "new",
          "List<T>",
          "=",
          "count;",
          "this.name");

  /** A commit of over 6,700 files packs the objects, unless it is told not to. */
  Path asGitLeavesIt(int files) {
    Path root = make("packed", files);
    run(root, "git", "-c", "gc.autoDetach=false", "gc", "--auto", "--quiet");
    return root;
  }

  Path loose(int files) {
    return make("loose", files);
  }

  /** Files of 2 KB each, made once. Only the last line of the last has the word and the pattern. */
  private Path make(String name, int files) {
    Path root = lasting.resolve(name + files);
    if (Files.notExists(root)) {
      Random random = new Random(files);
      for (int i = 0; i < files; i++) {
        Path file = root.resolve("m" + i % 50 + "/p" + i / 50 % 40 + "/F" + i + ".java");
        String text =
            Stream.generate(
                    () ->
                        "    "
                            + random
                                .ints(7, 0, WORDS.size())
                                .mapToObj(WORDS::get)
                                .collect(joining(" ")))
                .limit(42)
                .collect(joining("\n", "", "\nclass Needle" + i + (i == files - 1 ? " \n" : "\n")));
        stage.write(file.toString(), text);
      }
      run(
          root,
          "sh",
          "-c",
          "git init -q && git add -A && git -c gc.auto=0 -c user.name=bench -c user.email=bench@example.invalid commit -qm files && sync");
    }
    return root;
  }

  @CanIgnoreReturnValue
  Duration run(Path folder, String... command) {
    Child child = stage.spawn(folder, List.of(command));
    int status = child.handle().onExit().thenApply(ended -> child.awaitEnd()).join();
    assertThat(status).as("%s: %s", child.command(), child.errors()).isZero();
    return Duration.ofNanos(System.nanoTime() - child.startedNanos());
  }
}
