package dev.midturn.front.web;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.inbox.Timing;
import dev.midturn.port.Excerpt;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import io.javalin.config.RoutesConfig;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a server needs to serve the page: its routes, and the rules for a browser's requests. */
public final class Site {
  private static final String PAIR = "/web/pair";
  private static final String HELLO = "/web/hello";
  private static final String SOCKET = "/acp";

  /** A browser can give a WebSocket no header, so its token comes among the subprotocols. */
  private static final Pattern TOKEN = Pattern.compile("(?:^Bearer |\\bbearer\\.)([\\w-]+)");

  private static final int MAX_WRONG_CODES = 10;
  private static final Duration WRONG_CODES_WINDOW = Duration.ofMinutes(1);
  private static final int MAX_NAME_LENGTH = 60;

  /** What is to become of a request that has no server's token. */
  public enum Verdict {
    ADMITTED,
    NOT_PAIRED,
    UNKNOWN_HOST,
    OTHER_ORIGIN
  }

  private record Pairing(String code, String name) {}

  private record Paired(String token) {}

  private record Problem(String error) {}

  /** {@code run} changes when the server restarts. A new session is offered in {@code folder}. */
  private record Hello(String run, String folder, boolean allFolders, Timing steerTiming) {}

  private final Devices devices;
  private final TrustedOrigins origins;
  private final Clock clock;
  private final Hello hello;

  @GuardedBy("this")
  private final Deque<Instant> wrongCodes = new ArrayDeque<>();

  /** Shows the sessions of {@code folder}, or with {@code allFolders} every session. */
  public Site(
      Devices devices,
      TrustedOrigins origins,
      Path folder,
      boolean allFolders,
      Timing steerTiming,
      Clock clock) {
    this.devices = devices;
    this.origins = origins;
    this.clock = clock;
    this.hello =
        new Hello(UUID.randomUUID().toString(), folder.toString(), allFolders, steerTiming);
  }

  /** The one folder whose sessions it shows; null if it shows all. */
  public @Nullable String workspace() {
    return hello.allFolders() ? null : hello.folder();
  }

  public void addTo(RoutesConfig routes) {
    for (String path : List.of("/", "/worker.js", "/page/*", "/lib/*")) {
      routes.get(path, PageFiles::send);
    }
    routes.post(PAIR, this::pair);
    routes.get(HELLO, ctx -> reply(ctx, 200, hello));
  }

  /**
   * Anybody on a trusted origin gets the page's files and may pair. A device gets nothing but ACP.
   */
  public Verdict check(HttpServletRequest request) {
    String path = request.getRequestURI();
    boolean isPublic = path.equals(PAIR) || PageFiles.has(path);
    if (!isPublic && !path.equals(HELLO) && !path.equals(SOCKET)) {
      return Verdict.NOT_PAIRED;
    }
    String host = request.getHeader("Host");
    if (!origins.allowsHost(host)) {
      return Verdict.UNKNOWN_HOST;
    } else if (!origins.allowsOrigin(request.getHeader("Origin"), host)) {
      return Verdict.OTHER_ORIGIN;
    }
    return isPublic || tokenIn(request::getHeader).filter(this::isPaired).isPresent()
        ? Verdict.ADMITTED
        : Verdict.NOT_PAIRED;
  }

  public boolean isPaired(String token) {
    return devices.isPaired(token, workspace());
  }

  /** The token that a request with these {@code headers} offers. */
  public static Optional<String> tokenIn(UnaryOperator<@Nullable String> headers) {
    String offered =
        requireNonNullElse(
            headers.apply("Authorization"),
            requireNonNullElse(headers.apply("Sec-WebSocket-Protocol"), ""));
    return TOKEN.matcher(offered).results().findFirst().map(match -> match.group(1));
  }

  private void pair(Context ctx) {
    try {
      pair(ctx, Json.read(ctx.body(), Pairing.class));
    } catch (JsonException e) {
      reply(ctx, 400, new Problem("The body must be JSON with a code and a name"));
    }
  }

  private synchronized void pair(Context ctx, Pairing request) {
    Instant now = clock.instant();
    wrongCodes.removeIf(tried -> !tried.plus(WRONG_CODES_WINDOW).isAfter(now));
    if (wrongCodes.size() >= MAX_WRONG_CODES) {
      ctx.header("Retry-After", Long.toString(WRONG_CODES_WINDOW.toSeconds()));
      reply(ctx, 429, new Problem("Too many wrong codes have been tried; wait for a minute"));
      return;
    }
    Optional<String> token =
        devices.pair(
            request.code(), workspace(), Excerpt.abbreviate(request.name(), MAX_NAME_LENGTH));
    if (token.isPresent()) {
      reply(ctx, 200, new Paired(token.get()));
    } else {
      wrongCodes.add(now);
      reply(
          ctx, 410, new Problem("This link has been used or has expired; run `midturn web pair`"));
    }
  }

  private static void reply(Context ctx, int status, Object body) {
    ctx.status(status)
        .header("Cache-Control", "no-store")
        .contentType(ContentType.APPLICATION_JSON)
        .result(Json.write(body));
  }
}
