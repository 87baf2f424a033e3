package dev.midturn.auth;

import static java.util.Objects.requireNonNullElse;

import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import dev.midturn.config.Value;
import dev.midturn.net.HttpClients;
import dev.midturn.port.Excerpt;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** Sends the OAuth library's requests with midturn's own proxy and trusted roots. */
record OAuthHttp(@Nullable Value proxy) {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int MAX_BYTES = 1 << 20;

  /** Returns {@code url} if a code or a token can safely be sent there. */
  static URI secure(URI url) throws SignInException {
    boolean loopback = String.valueOf(url.getHost()).matches("localhost|127(\\.\\d+){3}|\\[::1]");
    if (url.getHost() == null
        || !("https".equals(url.getScheme()) || ("http".equals(url.getScheme()) && loopback))) {
      throw new SignInException(
          "signing in needs https, and " + url.getScheme() + "://" + url.getHost() + " is not");
    }
    return url;
  }

  static String describe(ErrorObject error) {
    String reason = requireNonNullElse(error.getCode(), "status " + error.getHTTPStatusCode());
    return Excerpt.firstLine(
        error.getDescription() == null ? reason : reason + ", " + error.getDescription(), 300);
  }

  /** A JSON document, or nothing if the server has none there. */
  Optional<String> document(URI url) throws IOException {
    HTTPResponse response = send(new HTTPRequest(HTTPRequest.Method.GET, url));
    return Optional.ofNullable(response.getBody())
        .filter(body -> response.indicatesSuccess() && body.stripLeading().startsWith("{"));
  }

  /** A {@link SignInException} means that the grant is no good, and any other an outage. */
  AccessTokenResponse tokens(Client client, AuthorizationGrant grant) throws IOException {
    HTTPResponse answer = send(client.tokenRequest(grant).toHTTPRequest());
    int status = answer.getStatusCode();
    if (status >= 500 || status == 429 || status == 408) {
      throw new IOException("the sign-in server answered " + status);
    }
    try {
      TokenResponse response = TokenResponse.parse(answer);
      if (!response.indicatesSuccess()) {
        throw new SignInException(
            "the sign-in server refused: " + describe(response.toErrorResponse().getErrorObject()));
      } else if (!response
          .toSuccessResponse()
          .getTokens()
          .getAccessToken()
          .getValue()
          .matches("[!-~]+")) {
        throw new SignInException("the sign-in server sent a token that no header can hold");
      }
      return response.toSuccessResponse();
    } catch (ParseException e) {
      // Its message could quote a token.
      throw new SignInException("the sign-in server's answer holds no tokens");
    }
  }

  HTTPResponse send(HTTPRequest request) throws IOException {
    URI url = secure(request.getURI());
    boolean post = request.getMethod() == HTTPRequest.Method.POST;
    Request.Builder sent =
        new Request.Builder()
            .url(url.toString())
            .method(
                request.getMethod().name(),
                post
                    ? RequestBody.create(
                        ByteString.encodeUtf8(requireNonNullElse(request.getBody(), "")), null)
                    : null)
            .header("Accept", "application/json")
            .header("User-Agent", "midturn");
    request.getHeaderMap().forEach((name, values) -> sent.header(name, String.join(", ", values)));
    try (Response response =
        HttpClients.to(url, proxy)
            .callTimeout(TIMEOUT)
            .readTimeout(TIMEOUT)
            .followRedirects(!post) // A code or a token goes only where the metadata says.
            .followSslRedirects(false)
            .build()
            .newCall(sent.build())
            .execute()) {
      HTTPResponse answer = new HTTPResponse(response.code());
      response
          .headers()
          .toMultimap()
          .forEach((name, values) -> answer.setHeader(name, values.toArray(String[]::new)));
      answer.setBody(response.peekBody(MAX_BYTES).string());
      return answer;
    } catch (IOException e) {
      throw new IOException(url.getHost() + " cannot be reached: " + e.getMessage(), e);
    }
  }
}
