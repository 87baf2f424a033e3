package dev.midturn.cli;

import dev.midturn.port.Printable;

/** What a command answers, with no control character of a model or a file. */
final class Stdout {
  private Stdout() {}

  static void say(String line) {
    System.out.println(Printable.of(line));
  }
}
