package dev.midturn.front.acp.extension;

import static java.util.Objects.requireNonNull;

import dev.midturn.front.acp.AttachedSessions;
import dev.midturn.front.acp.Errors;
import dev.midturn.front.shared.zcoder.ZcoderInputs;
import dev.midturn.protocol.dialect.ZcoderInput;
import java.util.concurrent.CompletableFuture;

/** {@code _zcoder/input}. */
public record ZcoderDialect(AttachedSessions sessions) implements ZcoderInput {

  @Override
  public CompletableFuture<Result> input(Request request) {
    return sessions.answer(
        request.sessionId(),
        Errors.QUEUE,
        view -> {
          Result result = ZcoderInputs.handle(view.owned(), request);
          if (ZcoderInputs.isSubmission(request)) {
            view.submitted(requireNonNull(result.messageId()));
          }
          return result;
        });
  }
}
