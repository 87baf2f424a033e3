package dev.midturn.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;

/** One end of a connection within this process. */
record Streams(InputStream in, OutputStream out) {
  /** Both ends. */
  record Pair(Streams agent, Streams client) {}

  static Pair pair() throws IOException {
    Pipe toAgent = Pipe.open();
    Pipe toClient = Pipe.open();
    return new Pair(between(toAgent, toClient), between(toClient, toAgent));
  }

  private static Streams between(Pipe from, Pipe to) {
    return new Streams(Channels.newInputStream(from.source()), Channels.newOutputStream(to.sink()));
  }
}
