package dev.midturn.auth;

import com.nimbusds.oauth2.sdk.token.Tokens;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The tokens of one sign-in. This record is stored.
 *
 * @param renewAt in seconds of the epoch, a little before the access token expires; null if its
 *     lifetime is unknown
 */
record Credential(
    Client client, String accessToken, @Nullable String refreshToken, @Nullable Long renewAt) {
  private static final long MARGIN_SECONDS = 180;

  /** A server that does not rotate refresh tokens sends none, and {@code earlier} stays valid. */
  static Credential of(Client client, Tokens tokens, @Nullable String earlier) {
    long lifetime = tokens.getAccessToken().getLifetime();
    return new Credential(
        client,
        tokens.getAccessToken().getValue(),
        tokens.getRefreshToken() == null ? earlier : tokens.getRefreshToken().getValue(),
        lifetime == 0
            ? null
            : Instant.now().getEpochSecond() + lifetime - Math.min(MARGIN_SECONDS, lifetime / 2));
  }

  boolean isDue() {
    return renewAt != null && Instant.now().getEpochSecond() >= renewAt;
  }

  @Override
  public String toString() {
    return "tokens for " + client.resource();
  }
}
