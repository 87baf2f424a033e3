package dev.midturn.it;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Starts a class of the tests' own as a program. */
public final class Java {
  private Java() {}

  public static String program() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  public static List<String> command(Class<?> main, String... arguments) {
    Stream<String> head =
        Stream.of(
            program(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName());
    return Stream.concat(head, Stream.of(arguments)).toList();
  }
}
