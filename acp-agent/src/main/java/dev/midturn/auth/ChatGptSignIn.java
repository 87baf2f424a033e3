package dev.midturn.auth;

import static java.util.Objects.requireNonNullElse;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jwt.JWTParser;
import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.as.AuthorizationServerMetadata;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import dev.midturn.io.OwnerOnly;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.io.IOException;
import java.net.BindException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Sign in with ChatGPT, which lets an open-source program that runs locally use a person's plan.
 *
 * @see <a href="https://developers.openai.com/siwc/token-sharing-open-source">OpenAI's guide</a>
 */
public final class ChatGptSignIn {
  public static final URI ISSUER = URI.create("https://auth.openai.com");

  private static final String NEW_CLIENT = "dynamic_agent_client";
  private static final String USE_PLAN = "chatgpt.tokens.use.direct";
  private static final String SCOPE =
      "openid profile email offline_access resource.invoke " + USE_PLAN;
  private static final int USUAL_PORT = 1455;

  /**
   * How OpenAI knows this installation. It is stored, and outlasts the tokens.
   *
   * @param clientId issued at the first sign-in, for that one account
   */
  record Installation(String hostId, @Nullable String clientId) {}

  private final URI issuer;
  private final URI api;
  private final Path installationFile;
  private final SavedSignIn saved;

  /** {@code folder} is the one that holds {@code saved}. */
  public ChatGptSignIn(URI issuer, URI api, Path folder, SavedSignIn saved) {
    this.issuer = issuer;
    this.api = api;
    this.installationFile = folder.resolve("chatgpt-installation.json");
    this.saved = saved;
  }

  /** Returns the account's e-mail address, or else its id. */
  public String run(Browser browser) throws IOException {
    Installation installation = installation();
    AuthorizationServerMetadata server = new Discovery(saved.http()).server(issuer);
    server.setAuthorizationEndpointURI(issuer.resolve("/api/accounts/authorize"));
    Nonce nonce = new Nonce();
    Map<String, String> extras =
        new HashMap<>(
            Map.of("ext_agent_host_id", installation.hostId(), "nonce", nonce.getValue()));
    if (installation.clientId() == null) {
      extras.put("agent_name_hint", "midturn");
    }
    Client asking =
        new Client(
            requireNonNullElse(installation.clientId(), NEW_CLIENT),
            null,
            false,
            issuer.resolve("/api/accounts/oauth/token").toString(),
            Objects.toString(server.getRevocationEndpointURI(), null),
            api.toString());
    CodeFlow.Approval approval;
    try (CodeFlow flow = listen()) {
      approval = flow.approve(server, asking, Scope.parse(SCOPE), extras, browser);
    }
    Client client =
        installation.clientId() == null && approval.clientId() != null
            ? asking.withId(approval.clientId())
            : asking;
    if (client.id().equals(NEW_CLIENT)) {
      throw new SignInException("OpenAI issued no client id");
    }
    AccessTokenResponse response = saved.http().tokens(client, approval.grant());
    IDTokenClaimsSet account = validated(response, server, client, nonce);
    save(new Installation(installation.hostId(), client.id()));
    Scope granted = response.getTokens().getAccessToken().getScope();
    if (granted == null || !granted.contains(USE_PLAN)) {
      throw new SignInException("the use of your ChatGPT plan was not allowed");
    }
    saved.save(Credential.of(client, response.getTokens(), null));
    return requireNonNullElse(account.getStringClaim("email"), account.getSubject().getValue());
  }

  /** Like {@link SavedSignIn#signOut}, and lets the next sign-in be for another account. */
  public boolean signOut() throws IOException {
    save(new Installation(installation().hostId(), null));
    return saved.signOut();
  }

  private static CodeFlow listen() throws IOException {
    try {
      return new CodeFlow(USUAL_PORT);
    } catch (BindException inUse) {
      return new CodeFlow(0); // Other programs use that port too, and OpenAI accepts any.
    }
  }

  private IDTokenClaimsSet validated(
      AccessTokenResponse response, AuthorizationServerMetadata server, Client client, Nonce nonce)
      throws IOException {
    if (!(response.getCustomParameters().get("id_token") instanceof String token)
        || server.getJWKSetURI() == null) {
      throw new SignInException("OpenAI sent no ID token, or no keys to check it with");
    }
    try {
      JWKSet keys = JWKSet.parse(saved.http().document(server.getJWKSetURI()).orElse(""));
      return new IDTokenValidator(
              server.getIssuer(), new ClientID(client.id()), JWSAlgorithm.RS256, keys)
          .validate(JWTParser.parse(token), nonce);
    } catch (ParseException | BadJOSEException | JOSEException e) {
      throw new SignInException("the ID token is invalid: " + e.getMessage());
    }
  }

  private Installation installation() throws IOException {
    try {
      if (Files.exists(installationFile)) {
        return Json.read(Files.readString(installationFile), Installation.class);
      }
    } catch (JsonException damaged) {
      // OpenAI then sees a new installation, which does no harm.
    }
    Installation fresh = new Installation("urn:uuid:" + UUID.randomUUID(), null);
    save(fresh);
    return fresh;
  }

  private void save(Installation installation) throws IOException {
    OwnerOnly.replace(installationFile, Json.write(installation));
  }
}
