package dev.midturn.cli;

/** The entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(Commands.execute(args));
  }
}
