package dev.midturn.tool.sandbox.network;

/** Why the proxy does not pass a request on, as an HTTP status and a sentence. */
public final class Refusal extends Exception {
  private final int status;

  Refusal(int status, String reason) {
    super(reason, null, false, false);
    this.status = status;
  }

  String reason() {
    return String.valueOf(getMessage());
  }

  /** A client that asked for a tunnel shows only the status line, so the reason is there too. */
  String response() {
    String text = "midturn's sandbox: " + reason().replaceAll("[^ -~]", "?");
    return "HTTP/1.1 %s %s\r\nContent-Type: text/plain\r\nContent-Length: %s\r\nConnection: close\r\n\r\n%s\n"
        .formatted(status, text, text.length() + 1, text);
  }
}
