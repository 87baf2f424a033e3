package dev.midturn.auth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.midturn.model.StubServer;
import dev.midturn.protocol.json.Json;
import java.text.ParseException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import okhttp3.HttpUrl;

/** Scripts a {@link StubServer} with the answers of OpenAI's sign-in server. */
public final class ScriptedOpenAi {
  private static final RSAKey KEY = newKey();

  /** These replace the ID token's claims, and {@code scope} is what is granted. */
  final Map<String, Object> claims = new HashMap<>();

  String scope = "openid chatgpt.tokens.use.direct";
  RSAKey signingKey = KEY;
  long lifetime = 3600;

  private final StubServer server;
  private final String issuer;

  public ScriptedOpenAi(StubServer server, String issuer) {
    this.server = server;
    this.issuer = issuer;
  }

  static RSAKey newKey() {
    try {
      return new RSAKeyGenerator(2048).generate();
    } catch (JOSEException e) {
      throw new AssertionError(e);
    }
  }

  public void describesItself() {
    reply(
        Map.of(
            "issuer",
            issuer,
            "jwks_uri",
            issuer + "/keys",
            "revocation_endpoint",
            issuer + "/revoke"));
  }

  /** Returns the address that the browser is sent back to. */
  public String approves(HttpUrl page) {
    long now = Instant.now().getEpochSecond();
    Map<String, Object> all =
        new HashMap<>(
            Map.of(
                "iss",
                issuer,
                "aud",
                "oaiapp_1",
                "sub",
                "u",
                "email",
                "me@example.com",
                "iat",
                now,
                "exp",
                now + 600,
                "nonce",
                page.queryParameter("nonce")));
    all.putAll(claims);
    try {
      SignedJWT id = new SignedJWT(new JWSHeader(JWSAlgorithm.RS256), JWTClaimsSet.parse(all));
      id.sign(new RSASSASigner(signingKey));
      reply(
          Map.of(
              "token_type",
              "Bearer",
              "access_token",
              "access-1",
              "refresh_token",
              "refresh-1",
              "expires_in",
              lifetime,
              "scope",
              scope,
              "id_token",
              id.serialize()));
    } catch (JOSEException | ParseException e) {
      throw new AssertionError(e);
    }
    reply(new JWKSet(KEY).toJSONObject());
    return page.queryParameter("redirect_uri")
        + "?code=c&client_id=oaiapp_1&state="
        + page.queryParameter("state");
  }

  public void renews(int number) {
    reply(
        Map.of(
            "token_type",
            "Bearer",
            "access_token",
            "access-" + number,
            "refresh_token",
            "refresh-" + number,
            "expires_in",
            lifetime));
  }

  private void reply(Map<String, ?> json) {
    server.reply(200, Json.write(json), "Content-Type", "application/json");
  }
}
