package dev.midturn.fuzz;

import dev.midturn.model.openai.CallAssemblerFuzz;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs each fuzz target on its seeds and on what {@code .ci/fuzz} has found. */
class FuzzCorpusTest {
  private interface FuzzTarget {
    void run(byte[] data) throws IOException;
  }

  @TestFactory
  List<DynamicTest> lineReader() throws IOException {
    return corpus("LineReaderFuzz", LineReaderFuzz::fuzzerTestOneInput);
  }

  @TestFactory
  List<DynamicTest> controlFrames() throws IOException {
    return corpus("ControlFrameFuzz", ControlFrameFuzz::fuzzerTestOneInput);
  }

  @TestFactory
  List<DynamicTest> callAssembler() throws IOException {
    return corpus("CallAssemblerFuzz", CallAssemblerFuzz::fuzzerTestOneInput);
  }

  private static List<DynamicTest> corpus(String name, FuzzTarget target) throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/fuzz", name))) {
      return files
          .map(
              file ->
                  DynamicTest.dynamicTest(
                      file.getFileName().toString(), () -> target.run(Files.readAllBytes(file))))
          .toList();
    }
  }
}
