package dev.midturn.auth;

import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.as.AuthorizationServerMetadata;
import java.io.IOException;
import java.net.URI;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the documents in which servers say how to sign in to them. */
record Discovery(OAuthHttp http) {
  /** The metadata of an authorization server, under OAuth's name or OpenID's. */
  AuthorizationServerMetadata server(URI issuer) throws IOException {
    String document =
        first(
                List.of(
                    wellKnown(issuer, "oauth-authorization-server"),
                    wellKnown(issuer, "openid-configuration"),
                    URI.create(
                        withoutSlash(issuer.toString()) + "/.well-known/openid-configuration")))
            .orElseThrow(() -> new SignInException(issuer + " does not say how to sign in"));
    try {
      AuthorizationServerMetadata server = AuthorizationServerMetadata.parse(document);
      if (!withoutSlash(server.getIssuer().getValue()).equals(withoutSlash(issuer.toString()))) {
        throw new SignInException(issuer + " claims to be " + server.getIssuer());
      }
      return server;
    } catch (ParseException e) {
      throw new SignInException("the metadata of " + issuer + " is invalid: " + e.getMessage());
    }
  }

  Optional<String> first(List<URI> places) throws IOException {
    for (URI place : new LinkedHashSet<>(places)) {
      Optional<String> document = http.document(place);
      if (document.isPresent()) {
        return document;
      }
    }
    return Optional.empty();
  }

  /** The name goes between the host and the path (RFC 8414). */
  static URI wellKnown(URI url, String name) {
    return URI.create(origin(url) + "/.well-known/" + name + withoutSlash(url.getRawPath()));
  }

  static URI origin(URI url) {
    return URI.create(url.getScheme() + "://" + url.getRawAuthority());
  }

  static String withoutSlash(@Nullable String text) {
    return text == null ? "" : text.replaceFirst("/$", "");
  }
}
