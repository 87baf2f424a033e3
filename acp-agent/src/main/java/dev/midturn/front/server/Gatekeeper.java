package dev.midturn.front.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.front.shared.Token;
import dev.midturn.protocol.json.Json;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Checks the token before routing, before an upgrade, and before any body is read. */
final class Gatekeeper extends HttpFilter {
  private final Token token;

  Gatekeeper(Token token) {
    this.token = token;
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (token.authorizes(request.getHeader("Authorization"))) {
      chain.doFilter(request, response);
      return;
    }
    HttpFailure refusal =
        new HttpFailure(
            401, "unauthorized", "Send the server's token as `Authorization: Bearer TOKEN`");
    response.setStatus(refusal.status());
    response.setHeader("WWW-Authenticate", "Bearer");
    response.setHeader("Connection", "close");
    response.setContentType(Bodies.JSON);
    response
        .getOutputStream()
        .write(Json.write(Failures.body(request.getRequestURI(), refusal)).getBytes(UTF_8));
  }
}
