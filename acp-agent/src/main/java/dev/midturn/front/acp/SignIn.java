package dev.midturn.front.acp;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.rpc.Empty;
import dev.midturn.protocol.rpc.RpcException;
import java.util.concurrent.CompletableFuture;

/**
 * Signing in to midturn is choosing a model. That happens in a terminal, with {@code midturn
 * --setup}, so all there is to do here is to say whether it has been done.
 */
public final class SignIn {
  public static final String METHOD = "setup";
  public static final String NAME = "Choose a model";
  public static final String DESCRIPTION = "Runs midturn setup";
  public static final String ARGUMENT = "--setup";

  private final Front front;
  private volatile boolean signedOut;

  public SignIn(Front front) {
    this.front = front;
  }

  public boolean isOffered() {
    return front.isLocal() && front.peer().capabilities().runsTerminalAuth();
  }

  public CompletableFuture<Initialize.AuthStatus> status() {
    return front.answer(
        front.requests().general(),
        () ->
            new Initialize.AuthStatus(
                signedOut || front.host().modelNames().isEmpty()
                    ? Initialize.AuthState.UNAUTHENTICATED
                    : Initialize.AuthState.AUTHENTICATED));
  }

  public CompletableFuture<Empty> signIn(Initialize.Authenticate request) {
    if (!request.methodId().equals(METHOD)) {
      throw RpcException.invalidParams("params.methodId must be " + METHOD);
    }
    return front.answer(
        front.requests().general(),
        () -> {
          signedOut = false;
          require();
          return new Empty();
        });
  }

  /**
   * Holds for this connection. The saved model and key are shared with every other use of midturn.
   */
  public CompletableFuture<Empty> signOut() {
    signedOut = true;
    return completedFuture(new Empty());
  }

  /**
   * An editor answers -32000 with a login screen, so only one that has a way to sign in gets it.
   */
  void require() {
    if (signedOut) {
      throw required("You have signed out. Sign in again, or restart the agent");
    }
    try {
      front.host().requireModel();
    } catch (Refusal noModel) {
      throw isOffered() ? required(noModel.getMessage()) : noModel;
    }
  }

  private static RpcException required(String advice) {
    return new RpcException(RpcException.AUTH_REQUIRED, "Authentication required. " + advice);
  }
}
