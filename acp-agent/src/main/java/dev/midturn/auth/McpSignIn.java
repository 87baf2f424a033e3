package dev.midturn.auth;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.annotations.SerializedName;
import com.nimbusds.oauth2.sdk.GrantType;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.as.AuthorizationServerMetadata;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.client.ClientInformation;
import com.nimbusds.oauth2.sdk.client.ClientMetadata;
import com.nimbusds.oauth2.sdk.client.ClientRegistrationRequest;
import com.nimbusds.oauth2.sdk.client.ClientRegistrationResponse;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Signs in to an MCP server: finds its authorization server, registers there, and gets tokens. */
public final class McpSignIn {
  private static final String RESOURCE_METADATA = "oauth-protected-resource";
  private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":0,\"method\":\"ping\"}";

  /**
   * What the user can set for a server that needs it.
   *
   * @param clientId of a client that is already registered; null to register one
   * @param port of the redirect, or 0 for any
   * @param scope more scopes than the server asks for, separated by spaces
   */
  public record Options(@Nullable String clientId, int port, String scope) {}

  /** What an MCP server says of itself (RFC 9728). */
  record Resource(
      String resource,
      @SerializedName("authorization_servers") List<String> issuers,
      @SerializedName("scopes_supported") @Nullable List<String> scopes) {}

  private final URI address;
  private final SavedSignIn saved;
  private final OAuthHttp http;
  private final Discovery discovery;

  public McpSignIn(URI address, SavedSignIn saved) {
    this.address = address;
    this.saved = saved;
    this.http = saved.http();
    this.discovery = new Discovery(http);
  }

  /** A parameter of a {@code WWW-Authenticate} header. */
  public static Optional<String> parameter(String challenge, String name) {
    return Pattern.compile("(?i)(?<![\\w-])" + name + "=(?:\"([^\"]*)\"|([^\\s,]+))")
        .matcher(challenge)
        .results()
        .map(found -> requireNonNullElse(found.group(1), found.group(2)))
        .findFirst();
  }

  public void run(Options options, Browser browser) throws IOException {
    try (CodeFlow flow = new CodeFlow(options.port())) {
      String challenge = challenge();
      Resource resource = resource(challenge);
      AuthorizationServerMetadata server = discovery.server(URI.create(resource.issuers().get(0)));
      if (!requireNonNullElse(server.getCodeChallengeMethods(), List.of())
              .contains(CodeChallengeMethod.S256)
          || server.getAuthorizationEndpointURI() == null
          || server.getTokenEndpointURI() == null) {
        throw new SignInException(server.getIssuer() + " offers no browser sign-in with PKCE");
      }
      Scope scope = scope(challenge, resource, server, options);
      Client client = client(server, resource, options.clientId(), scope, flow.redirectUri());
      CodeFlow.Approval approval = flow.approve(server, client, scope, Map.of(), browser);
      saved.save(Credential.of(client, http.tokens(client, approval.grant()).getTokens(), null));
    } catch (JsonException | ParseException | IllegalArgumentException e) {
      throw new SignInException("the server's OAuth metadata is invalid: " + e.getMessage());
    }
  }

  /** What the server answers to a request that has no token. */
  private String challenge() throws IOException {
    HTTPRequest ping = new HTTPRequest(HTTPRequest.Method.POST, address);
    ping.setHeader("Content-Type", "application/json");
    ping.setHeader("Accept", "application/json, text/event-stream");
    ping.setBody(PING);
    return String.join(
        ", ", requireNonNullElse(http.send(ping).getHeaderValues("WWW-Authenticate"), List.of()));
  }

  /** A server of the 2025-03-26 revision has no such document, and is its own issuer. */
  private Resource resource(String challenge) throws IOException {
    URI origin = Discovery.origin(address);
    List<URI> places =
        parameter(challenge, "resource_metadata")
            .map(named -> List.of(URI.create(named)))
            .orElse(
                List.of(
                    Discovery.wellKnown(address, RESOURCE_METADATA),
                    Discovery.wellKnown(origin, RESOURCE_METADATA)));
    String own = origin + requireNonNullElse(address.getRawPath(), "");
    Resource found =
        discovery
            .first(places)
            .map(document -> Json.read(document, Resource.class))
            .orElse(new Resource(own, List.of(origin.toString()), null));
    // Otherwise a server could get a token that is meant for another one.
    if (!(own + "/").startsWith(Discovery.withoutSlash(found.resource().split("\\?", 2)[0]) + "/")
        || !Discovery.origin(URI.create(found.resource())).equals(origin)) {
      throw new SignInException(
          "the server asks for a token for " + found.resource() + ", which is not its address");
    } else if (found.issuers().isEmpty()) {
      throw new SignInException("the server names nowhere to sign in");
    }
    return found;
  }

  private static Scope scope(
      String challenge, Resource resource, AuthorizationServerMetadata server, Options options) {
    String asked =
        parameter(challenge, "scope")
            .orElse(String.join(" ", requireNonNullElse(resource.scopes(), List.of())));
    Scope scope = Scope.parse(asked + " " + options.scope());
    // With no scope the server picks its defaults, and naming this one would replace them.
    if (!scope.isEmpty()
        && server.getScopes() != null
        && server.getScopes().contains("offline_access")) {
      scope.add("offline_access");
    }
    return scope;
  }

  private Client client(
      AuthorizationServerMetadata server,
      Resource resource,
      @Nullable String knownId,
      Scope scope,
      URI redirect)
      throws IOException, ParseException {
    ClientInformation issued = knownId == null ? register(server, scope, redirect) : null;
    return new Client(
        issued == null ? Objects.requireNonNull(knownId) : issued.getID().getValue(),
        issued == null || issued.getSecret() == null ? null : issued.getSecret().getValue(),
        issued != null
            && !ClientAuthenticationMethod.CLIENT_SECRET_BASIC.equals(
                issued.getMetadata().getTokenEndpointAuthMethod()),
        server.getTokenEndpointURI().toString(),
        Objects.toString(server.getRevocationEndpointURI(), null),
        resource.resource());
  }

  private ClientInformation register(AuthorizationServerMetadata server, Scope scope, URI redirect)
      throws IOException, ParseException {
    if (server.getRegistrationEndpointURI() == null) {
      throw new SignInException(
          server.getIssuer()
              + " does not let programs register themselves. Register one there with the redirect"
              + " http://127.0.0.1:PORT/auth/callback, and pass --client-id and --port");
    }
    ClientMetadata metadata = new ClientMetadata();
    metadata.setName("midturn");
    metadata.setRedirectionURI(redirect);
    metadata.setGrantTypes(Set.of(GrantType.AUTHORIZATION_CODE, GrantType.REFRESH_TOKEN));
    metadata.setResponseTypes(Set.of(ResponseType.CODE));
    metadata.setTokenEndpointAuthMethod(ClientAuthenticationMethod.NONE);
    metadata.setScope(scope.isEmpty() ? null : scope);
    metadata.setCustomField("application_type", "native");
    ClientRegistrationResponse response =
        ClientRegistrationResponse.parse(
            http.send(
                new ClientRegistrationRequest(server.getRegistrationEndpointURI(), metadata, null)
                    .toHTTPRequest()));
    if (!response.indicatesSuccess()) {
      throw new SignInException(
          server.getIssuer()
              + " refused to register midturn: "
              + OAuthHttp.describe(response.toErrorResponse().getErrorObject()));
    }
    return response.toSuccessResponse().getClientInformation();
  }
}
