package dev.midturn.auth;

import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenRevocationRequest;
import com.nimbusds.oauth2.sdk.auth.ClientAuthentication;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.token.Token;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * midturn as one authorization server knows it. This record is stored.
 *
 * @param secret null unless the server issued one, although none was asked for
 * @param resource the API that its tokens are for
 */
record Client(
    String id,
    @Nullable String secret,
    boolean secretInBody,
    String tokenEndpoint,
    @Nullable String revocationEndpoint,
    String resource) {
  Client withId(String issued) {
    return new Client(issued, secret, secretInBody, tokenEndpoint, revocationEndpoint, resource);
  }

  TokenRequest tokenRequest(AuthorizationGrant grant) {
    URI endpoint = URI.create(tokenEndpoint);
    TokenRequest.Builder request =
        secret == null
            ? new TokenRequest.Builder(endpoint, new ClientID(id), grant)
            : new TokenRequest.Builder(endpoint, authentication(secret), grant);
    return request.resource(URI.create(resource)).build();
  }

  TokenRevocationRequest revocation(URI endpoint, Token token) {
    return secret == null
        ? new TokenRevocationRequest(endpoint, new ClientID(id), token)
        : new TokenRevocationRequest(endpoint, authentication(secret), token);
  }

  @Override
  public String toString() {
    return id;
  }

  private ClientAuthentication authentication(String known) {
    return secretInBody
        ? new ClientSecretPost(new ClientID(id), new Secret(known))
        : new ClientSecretBasic(new ClientID(id), new Secret(known));
  }
}
