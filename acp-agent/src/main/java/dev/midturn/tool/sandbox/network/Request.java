package dev.midturn.tool.sandbox.network;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * The head of a request to the proxy: {@code CONNECT HOST:PORT}, or plain HTTP with a whole URL.
 *
 * @param url holds the host in its one canonical spelling
 * @param path as the client wrote it; empty for a tunnel
 */
record Request(
    String method, HttpUrl url, String host, String path, String version, Headers headers) {
  private static final int MAX_HEAD_BYTES = 32 * 1024;
  private static final Pattern FIRST_LINE =
      Pattern.compile(
          "(?:CONNECT (?<tunnel>[^\\s/@?#]+:\\d+)"
              + "|(?<method>(?!CONNECT)[A-Z-]+) http://(?<authority>[^\\s/?#]+)(?<path>/[!-~]*)?)"
              + " (?<version>HTTP/1\\.[01])");
  private static final Pattern HOST = Pattern.compile("[a-z0-9_][a-z0-9_.-]*|[0-9a-f:]+");

  static Request read(InputStream in) throws IOException, Refusal {
    List<String> lines = readHead(in);
    Matcher first = FIRST_LINE.matcher(lines.get(0));
    if (!first.matches()) {
      throw new Refusal(400, "the proxy takes only CONNECT and http:// requests");
    }
    try {
      boolean tunnel = first.group("tunnel") != null;
      HttpUrl url =
          HttpUrl.get(
              tunnel ? "https://" + first.group("tunnel") : "http://" + first.group("authority"));
      Headers.Builder headers = new Headers.Builder();
      for (String line : lines.subList(1, lines.size())) {
        int colon = line.indexOf(':');
        headers.addUnsafeNonAscii(line.substring(0, Math.max(0, colon)), line.substring(colon + 1));
      }
      return new Request(
          tunnel ? "CONNECT" : requireNonNull(first.group("method")),
          url,
          hostOf(url),
          tunnel ? "" : first.group("path") == null ? "/" : first.group("path"),
          first.group("version"),
          headers.build());
    } catch (IllegalArgumentException e) {
      throw new Refusal(400, "the request has a malformed address or header");
    }
  }

  /** The lines up to the first empty one, of a request or a response. */
  static List<String> readHead(InputStream in) throws IOException, Refusal {
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder();
    for (int count = 0; count < MAX_HEAD_BYTES; count++) {
      int next = in.read();
      if (next < 0) {
        throw new Refusal(400, "the connection ended in the middle of the headers");
      } else if (next == '\n' && line.isEmpty() && !lines.isEmpty()) {
        return lines;
      } else if (next == '\n') {
        lines.add(line.toString());
        line.setLength(0);
      } else if (next != '\r') {
        line.append((char) next);
      }
    }
    throw new Refusal(431, "the headers are over 32 KiB");
  }

  boolean isTunnel() {
    return path.isEmpty();
  }

  /** The name by which a host is granted. It cannot pass for a pattern such as {@code *.org}. */
  static String hostOf(HttpUrl url) throws Refusal {
    if (!HOST.matcher(url.host()).matches()) {
      throw new Refusal(400, "that is no host name");
    }
    return url.host().replaceFirst("\\.$", "");
  }

  String authority() {
    return (url.host().contains(":") ? "[" + url.host() + "]" : url.host()) + ":" + url.port();
  }

  /** The length of the body, or -1 if it comes in chunks. */
  long bodyLength() throws Refusal {
    List<String> lengths = headers.values("Content-Length");
    if (headers.get("Transfer-Encoding") != null) {
      return -1;
    } else if (lengths.isEmpty()) {
      return 0;
    } else if (lengths.size() > 1 || !lengths.get(0).matches("\\d{1,18}")) {
      throw new Refusal(400, "the request has a malformed Content-Length");
    }
    return Long.parseLong(lengths.get(0));
  }

  /**
   * The head to send on. It asks for the connection to be closed, because the client's next request
   * may be for another host.
   */
  String headFor(String target, @Nullable String proxyLogin) {
    Headers.Builder passed =
        headers
            .newBuilder()
            .removeAll("Proxy-Authorization")
            .removeAll("Proxy-Connection")
            .removeAll("Keep-Alive")
            .set("Host", url.port() == 80 ? authority().replaceFirst(":80$", "") : authority());
    if (!isTunnel()) {
      passed.set("Connection", "close");
    }
    if (proxyLogin != null) {
      passed.set("Proxy-Authorization", proxyLogin);
    }
    StringBuilder head = new StringBuilder(method + " " + target + " " + version + "\r\n");
    passed.build().forEach(it -> head.append(it.getFirst() + ": " + it.getSecond() + "\r\n"));
    return head + "\r\n";
  }
}
