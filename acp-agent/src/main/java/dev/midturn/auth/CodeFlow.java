package dev.midturn.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.AuthorizationResponse;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.as.AuthorizationServerMetadata;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.midturn.concurrent.Daemons;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** One sign-in through the browser: an authorization code, with PKCE and a loopback redirect. */
final class CodeFlow implements AutoCloseable {
  private static final String PATH = "/auth/callback";
  private static final int TIMEOUT_MINUTES = 10;

  /** What the browser came back with. {@code clientId} is set only by ChatGPT. */
  record Approval(AuthorizationCodeGrant grant, @Nullable String clientId) {}

  private final State state = new State();
  private final CodeVerifier verifier = new CodeVerifier();

  /** It gives null if the user takes too long. */
  private final CompletableFuture<@Nullable HttpUrl> callback = new CompletableFuture<>();

  private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("sign-in"));
  private final HttpServer listener;

  /** Listens on {@code port}, or on any free one for 0. */
  CodeFlow(int port) throws IOException {
    try {
      listener =
          HttpServer.create(
              new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
    } catch (BindException e) {
      throw new BindException("port " + port + " is in use");
    }
    listener.setExecutor(threads); // Browsers open spare connections and send nothing on them.
    listener.createContext(PATH, this::answer);
    listener.start();
  }

  URI redirectUri() {
    return URI.create("http://127.0.0.1:" + listener.getAddress().getPort() + PATH);
  }

  /** Has the user approve, and waits for that. */
  Approval approve(
      AuthorizationServerMetadata server,
      Client client,
      Scope scope,
      Map<String, String> extras,
      Browser browser)
      throws IOException {
    AuthorizationRequest.Builder request =
        new AuthorizationRequest.Builder(ResponseType.CODE, new ClientID(client.id()))
            .endpointURI(OAuthHttp.secure(server.getAuthorizationEndpointURI()))
            .redirectionURI(redirectUri())
            .scope(scope.isEmpty() ? null : scope)
            .state(state)
            .codeChallenge(verifier, CodeChallengeMethod.S256)
            .resource(URI.create(client.resource()));
    extras.forEach(request::customParameter);
    browser.visit(
        request.build().toURI(),
        this::accept,
        callback.completeOnTimeout(null, TIMEOUT_MINUTES, TimeUnit.MINUTES));
    HttpUrl returned = callback.join();
    if (returned == null) {
      throw new SignInException("the browser did not come back in " + TIMEOUT_MINUTES + " minutes");
    }
    return new Approval(grantIn(returned, server), returned.queryParameter("client_id"));
  }

  @Override
  public void close() {
    listener.stop(0);
    threads.shutdown();
  }

  private AuthorizationCodeGrant grantIn(HttpUrl returned, AuthorizationServerMetadata server)
      throws SignInException {
    // Otherwise one server could have another's code sent to itself (RFC 9207).
    String issuer = returned.queryParameter("iss");
    if (issuer == null
        ? server.supportsAuthorizationResponseIssuerParam()
        : !issuer.equals(server.getIssuer().getValue())) {
      throw new SignInException("the answer does not come from " + server.getIssuer());
    }
    try {
      AuthorizationResponse response = AuthorizationResponse.parse(returned.uri());
      if (!response.indicatesSuccess()) {
        throw new SignInException(
            "it was not approved: "
                + OAuthHttp.describe(response.toErrorResponse().getErrorObject()));
      } else if (response.toSuccessResponse().getAuthorizationCode() == null) {
        throw new SignInException("the answer holds no code");
      }
      return new AuthorizationCodeGrant(
          response.toSuccessResponse().getAuthorizationCode(), redirectUri(), verifier);
    } catch (ParseException e) {
      throw new SignInException("the answer cannot be read: " + e.getMessage());
    }
  }

  /** Any page can send a browser to this port, so only our own state ends the wait. */
  private boolean accept(String address) {
    HttpUrl url = HttpUrl.parse(address.contains("://") ? address : "http://" + address);
    if (!isOurs(url)) {
      return false;
    }
    callback.complete(url);
    return true;
  }

  private boolean isOurs(@Nullable HttpUrl url) {
    return url != null && state.getValue().equals(url.queryParameter("state"));
  }

  private void answer(HttpExchange exchange) throws IOException {
    HttpUrl url = HttpUrl.parse(redirectUri() + "?" + exchange.getRequestURI().getRawQuery());
    byte[] page =
        (isOurs(url)
                ? "You can close this page and go back to midturn."
                : "This does not belong to the sign-in that midturn is waiting for.")
            .getBytes(UTF_8);
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
      exchange.sendResponseHeaders(isOurs(url) ? 200 : 400, page.length);
      exchange.getResponseBody().write(page);
    } finally {
      if (isOurs(url)) {
        callback.complete(url);
      }
    }
  }
}
