package dev.midturn.checkpoint;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs seeded {@link UndoSequence}s. {@code -Dundo.sequences} and {@code -Dundo.seed} pick others.
 */
class UndoPropertyTest {
  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> nothingThatTheUserWroteIsEverLost() {
    int first = Integer.getInteger("undo.seed", 1);
    return IntStream.range(first, first + Integer.getInteger("undo.sequences", 30))
        .mapToObj(seed -> DynamicTest.dynamicTest("seed " + seed, () -> run(seed)));
  }

  private void run(int seed) throws IOException {
    Path place = Files.createDirectory(folder.toRealPath().resolve("seed" + seed));
    try (UndoSequence sequence = new UndoSequence(place, seed)) {
      sequence.run();
    }
    RandomWorkspace.delete(place);
  }
}
