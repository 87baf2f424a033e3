package dev.midturn.front.acp.extension;

import dev.midturn.front.acp.AttachedSessions;
import dev.midturn.front.acp.Errors;
import dev.midturn.front.shared.tansr.TansrInputs;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.client.Steer;
import dev.midturn.protocol.dialect.TansrInput;
import java.util.concurrent.CompletableFuture;

/** {@code _tansr.com/session/…}. */
public record TansrDialect(AttachedSessions sessions) implements TansrInput {

  @Override
  public CompletableFuture<Capabilities> inputCapabilities(SessionRef request) {
    return sessions.answer(
        request.sessionId(), Errors.OTHER_DIALECT, view -> TansrInputs.capabilities(view.owned()));
  }

  @Override
  public CompletableFuture<Result> steer(Steer request) {
    return sessions.answer(
        request.sessionId(),
        Errors.OTHER_DIALECT,
        view -> {
          Result result = TansrInputs.steer(view.owned(), request);
          if (result.receipt() != null) {
            view.submitted(TansrInputs.idOf(request.inputId(), request.target()));
          }
          return result;
        });
  }

  @Override
  public CompletableFuture<Status> inputStatus(Lookup request) {
    return sessions.answer(
        request.sessionId(),
        Errors.OTHER_DIALECT,
        view -> TansrInputs.status(view.owned(), request.inputId(), request.target()));
  }
}
