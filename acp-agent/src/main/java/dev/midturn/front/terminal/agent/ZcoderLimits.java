package dev.midturn.front.terminal.agent;

/** How the user is told what a connection in zcoder's protocol cannot do. */
public final class ZcoderLimits {
  private ZcoderLimits() {}

  /** {@code ability} follows "cannot". */
  public static String lacks(String ability) {
    return "This server's protocol, zcoder's, cannot "
        + ability
        + ". A midturn server can, unless a proxy in between passes no WebSockets.";
  }
}
