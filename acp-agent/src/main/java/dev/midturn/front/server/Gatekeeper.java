package dev.midturn.front.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.front.shared.Token;
import dev.midturn.front.web.Site;
import dev.midturn.protocol.json.Json;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lets in whoever has the server's token, and browsers by the page's rules. It decides before
 * routing, before an upgrade, and before any body is read.
 */
public final class Gatekeeper extends HttpFilter {
  private final @Nullable Token token;
  private final @Nullable Site page;

  Gatekeeper(@Nullable Token token, @Nullable Site page) {
    this.token = token;
    this.page = page;
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Site.Verdict verdict = page == null ? Site.Verdict.NOT_PAIRED : page.check(request);
    if (verdict == Site.Verdict.ADMITTED || hasServersToken(request::getHeader)) {
      chain.doFilter(request, response);
    } else {
      refuse(request, response, refusal(verdict));
    }
  }

  /** Tells whether the client that was let in with these headers has not been revoked since. */
  public BooleanSupplier permit(UnaryOperator<@Nullable String> headers) {
    Site site = page;
    if (site == null || hasServersToken(headers)) {
      return () -> true;
    }
    Optional<String> device = Site.tokenIn(headers);
    return () -> device.filter(site::isPaired).isPresent();
  }

  private boolean hasServersToken(UnaryOperator<@Nullable String> headers) {
    return token != null && token.authorizes(headers.apply("Authorization"));
  }

  private HttpFailure refusal(Site.Verdict verdict) {
    return switch (verdict) {
      case UNKNOWN_HOST ->
          new HttpFailure(
              403,
              "forbidden",
              "midturn does not know this host name. If it is yours, start the server with --url and this address");
      case OTHER_ORIGIN ->
          new HttpFailure(
              403,
              "forbidden",
              "The request comes from another origin. If that is your tunnel, start the server with --url and its address");
      default ->
          new HttpFailure(
              401,
              "unauthorized",
              token == null
                  ? "This browser is not paired. Run `midturn web pair`"
                  : "Send the server's token as `Authorization: Bearer TOKEN`");
    };
  }

  private static void refuse(
      HttpServletRequest request, HttpServletResponse response, HttpFailure refusal)
      throws IOException {
    response.setStatus(refusal.status());
    response.setHeader("WWW-Authenticate", "Bearer");
    response.setHeader("Connection", "close");
    response.setContentType(Bodies.JSON);
    response
        .getOutputStream()
        .write(Json.write(Failures.body(request.getRequestURI(), refusal)).getBytes(UTF_8));
  }
}
