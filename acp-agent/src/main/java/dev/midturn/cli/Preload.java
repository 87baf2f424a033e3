package dev.midturn.cli;

import dev.midturn.model.http.HttpClients;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.store.SqliteStore;
import java.util.Set;

/**
 * Loads the libraries that a command is about to need, in that order, while the main thread reads
 * the settings. It is a class because the first lambda of a process takes milliseconds to make.
 */
final class Preload extends Thread {
  private final String command;

  private Preload(String command) {
    super("preload");
    this.command = command;
    setDaemon(true);
  }

  static void startFor(String[] args) {
    new Preload(args.length == 0 ? "" : args[0]).start();
  }

  @Override
  public void run() {
    if (command.equals("acp")) {
      Connection.loadLibrary();
    }
    SqliteStore.loadDriver();
    if (!Set.of("steer", "queue", "sessions").contains(command)) {
      HttpClients.loadLibrary();
    }
  }
}
