package dev.midturn.tool.mcp;

import dev.midturn.auth.McpSignIn;
import dev.midturn.auth.SavedSignIn;
import dev.midturn.auth.SignInException;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ToolException;
import java.io.IOException;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * The OAuth token of one server, and what to tell the user when the server refuses it.
 *
 * @param signIn null if the server has an Authorization header in its settings
 */
record Authorization(@Nullable SavedSignIn signIn, String loginCommand) {
  /** A request that is refused for its token did nothing, and is sent once more with a new one. */
  Response execute(OkHttpClient client, Request.Builder request, AbortSignal abort)
      throws IOException, ToolException {
    // Another process may have renewed or deleted the token.
    String token = signIn == null || !signIn.exists() ? null : accessToken(signIn, null, abort);
    Response response = execute(client, request, token, abort);
    if (signIn != null && token != null && response.code() == 401) {
      response.close();
      response = execute(client, request, accessToken(signIn, token, abort), abort);
    }
    if (response.code() == 401 || response.code() == 403) {
      response.close();
      throw explain(response);
    }
    return response;
  }

  private static Response execute(
      OkHttpClient client, Request.Builder request, @Nullable String token, AbortSignal abort)
      throws IOException {
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    Call call = client.newCall(request.build());
    var unused = abort.onRaise(call::cancel);
    return call.execute();
  }

  private ToolException explain(Response refusal) {
    if (signIn == null) {
      return new ToolException(
          "it answered " + refusal.code() + "; check its Authorization header.");
    } else if (refusal.code() == 401) {
      return new ToolException(
          "it answered 401, so it needs a sign-in or a key. Run `"
              + loginCommand
              + "`, or check its headers.");
    }
    return new ToolException(
        McpSignIn.parameter(String.join(", ", refusal.headers("WWW-Authenticate")), "scope")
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
