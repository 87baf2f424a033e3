package dev.midturn.tool.mcp;

import dev.midturn.auth.McpSignIn;
import dev.midturn.auth.SavedSignIn;
import dev.midturn.auth.SignInException;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ToolException;
import io.modelcontextprotocol.client.transport.McpHttpClientTransportAuthorizationException;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The OAuth token of one connection, and what to tell the user when the server refuses it. */
final class Authorization {
  /** The server answered 401 or 403, so the request did nothing. */
  static final class Refused extends IOException {
    private final int status;
    private final String challenge;

    Refused(int status, String challenge) {
      super("it answered " + status + ".");
      this.status = status;
      this.challenge = challenge;
    }

    /** Null if {@code failure} is of another kind. */
    static @Nullable Refused in(@Nullable Throwable failure) {
      if (failure instanceof McpHttpClientTransportAuthorizationException sdk) {
        return new Refused(
            sdk.getResponseInfo().statusCode(),
            sdk.getResponseInfo().headers().firstValue("WWW-Authenticate").orElse(""));
      }
      return failure instanceof Refused own ? own : null;
    }
  }

  /** Null if the server is not on HTTP, or has an Authorization header in its settings. */
  private final @Nullable SavedSignIn signIn;

  private final String loginCommand;
  private volatile @Nullable String token;

  Authorization(@Nullable SavedSignIn signIn, String loginCommand) {
    this.signIn = signIn;
    this.loginCommand = loginCommand;
  }

  /** The header to add to a request, if there is a token. It does not block. */
  Map<String, String> headers() {
    String current = token;
    return current == null ? Map.of() : Map.of("Authorization", "Bearer " + current);
  }

  /** Gets the token for the next request, which another process may have renewed or deleted. */
  void update(AbortSignal abort) throws ToolException {
    token = signIn == null || !signIn.exists() ? null : accessToken(signIn, null, abort);
  }

  /** Returns only if the request is worth sending once more. */
  void recover(Refused refusal, AbortSignal abort) throws ToolException {
    if (signIn == null || token == null || refusal.status != 401) {
      throw explain(refusal);
    }
    token = accessToken(signIn, token, abort);
  }

  ToolException explain(Refused refusal) {
    if (signIn == null) {
      return new ToolException(
          "it answered " + refusal.status + "; check its Authorization header.");
    } else if (refusal.status == 401) {
      return new ToolException(
          "it answered 401, so it needs a sign-in or a key. Run `"
              + loginCommand
              + "`, or check its headers.");
    }
    return new ToolException(
        McpSignIn.parameter(refusal.challenge, "scope")
            .filter(scope -> scope.matches("[\\w:./ -]{1,300}"))
            .map(
                scope ->
                    "it needs more permissions. Run `%s --scope '%s'`."
                        .formatted(loginCommand, scope))
            .orElse("it answered 403, so this account or address is not allowed to use it."));
  }

  private String accessToken(SavedSignIn saved, @Nullable String refused, AbortSignal abort)
      throws ToolException {
    try {
      return saved.accessToken(refused, abort);
    } catch (SignInException e) {
      throw new ToolException(e.getMessage() + ". Run `" + loginCommand + "`.");
    } catch (IOException e) {
      throw new ToolException("its sign-in cannot be renewed: " + e.getMessage() + ".");
    }
  }
}
