package dev.midturn.front.server.tansr;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.server.Bodies;
import dev.midturn.front.server.HttpFailure;
import dev.midturn.front.server.ServedSessions;
import dev.midturn.front.shared.tansr.TansrInputs;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Submission;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.TansrInput;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Session;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** tansr's routes that act within a session: messages, input, permission and the event stream. */
record TansrTurnRoutes(ServedSessions served, TansrRoutes sessions, EventIds ids) {
  private static final int MAX_MESSAGE_BYTES = 20 * Bodies.MIB;

  record NewMessage(@Nullable String prompt, @Nullable List<TansrInput.Block> blocks) {
    NewMessage {
      if ((prompt == null) == (blocks == null)) {
        throw new IllegalArgumentException("Send exactly one of prompt and blocks");
      }
    }
  }

  private record NewInput(
      String inputId,
      TansrInput.Target target,
      TansrInput.Content content,
      TansrInput.@Nullable Ack ack) {}

  private record Answered(boolean accepted) {}

  void addTo(RoutesConfig routes) {
    String one = TansrRoutes.ONE;
    routes.post(one + "/messages", this::message);
    routes.post(
        one + "/interrupt",
        ctx -> {
          Session session = sessions.open(ctx);
          session.cancel();
          Bodies.reply(ctx, 202, new TansrRoutes.Accepted(session.id(), true));
        });
    routes.post(
        one + "/permission/{request}",
        ctx -> {
          PermissionRequests.answer(
              sessions.open(ctx),
              new ToolCallId(ctx.pathParam("request")),
              Bodies.read(ctx, PermissionRequests.Answer.class));
          Bodies.reply(ctx, 200, new Answered(true));
        });
    routes.get(
        one + "/input-capabilities",
        ctx -> Bodies.reply(ctx, 200, TansrInputs.capabilities(sessions.open(ctx))));
    routes.post(one + "/inputs", this::submit);
    routes.get(one + "/inputs/{input}", this::status);
    routes.get(one + "/events", this::stream);
  }

  /** A steer that is not strict, or a prompt if no turn is open. Either way it is plain text. */
  static void promptOrSteer(ServedSessions sessions, Session session, String text) {
    session.inOrder(
        () ->
            session.openTurn().isPresent()
                ? session.submit(Submission.steer(text))
                : sessions.startTurn(session, () -> session.sendLiteral(ContentBlock.text(text))));
  }

  private void message(Context ctx) {
    Session session = sessions.open(ctx);
    NewMessage message = Bodies.read(Bodies.text(ctx, MAX_MESSAGE_BYTES), NewMessage.class);
    if (message.prompt() != null) {
      promptOrSteer(served, session, message.prompt());
    } else {
      List<ContentBlock> content =
          requireNonNull(message.blocks()).stream().map(TansrTurnRoutes::content).toList();
      session.inOrder(
          () -> {
            if (session.openTurn().isPresent()) {
              throw new HttpFailure(
                  422,
                  "midturn_blocks_rejected",
                  "A turn is running; send prompt, or use the inputs route");
            }
            return served.startTurn(session, () -> session.sendLiteral(content));
          });
    }
    Bodies.reply(ctx, 202, new TansrRoutes.Accepted(session.id(), true));
  }

  private static ContentBlock content(TansrInput.Block block) {
    if (block instanceof TansrInput.Block.Text text) {
      return new ContentBlock.Text(text.text());
    }
    throw HttpFailure.invalid("Only text blocks are supported");
  }

  private void submit(Context ctx) {
    Session session = sessions.open(ctx);
    NewInput input = Bodies.read(ctx, NewInput.class);
    TansrInput.Steer steer;
    try {
      steer =
          new TansrInput.Steer(
              session.id(), input.inputId(), input.target(), input.content(), input.ack());
    } catch (IllegalArgumentException e) {
      throw HttpFailure.invalid(String.valueOf(e.getMessage()));
    }
    TansrInput.Result result = TansrInputs.steer(session, steer);
    Bodies.reply(ctx, result.code() == null ? 202 : statusOf(result.code()), result);
  }

  private void status(Context ctx) {
    Session session = sessions.open(ctx);
    String epoch = ctx.queryParam("historyEpoch");
    String turn = ctx.queryParam("turnId");
    if (epoch == null || turn == null) {
      throw HttpFailure.invalid("The query needs historyEpoch and turnId");
    }
    TansrInput.Status status =
        TansrInputs.status(
            session, ctx.pathParam("input"), new TansrInput.Target(epoch, new TurnId(turn)));
    if (status.receipt() == null) {
      Bodies.reply(
          ctx,
          statusOf(TansrInput.Code.INPUT_NOT_FOUND),
          TansrInputs.rejected(TansrInput.Code.INPUT_NOT_FOUND));
    } else {
      Bodies.reply(ctx, 200, status);
    }
  }

  private static int statusOf(TansrInput.Code code) {
    return switch (code) {
      case EPOCH_MISMATCH, TURN_MISMATCH, TURN_CLOSED, INPUT_CONFLICT -> 409;
      case INJECTION_LIMIT -> 429;
      case DURABLE_UNSUPPORTED, CONTENT_UNSUPPORTED, INVALID_INPUT -> 422;
      case INPUT_NOT_FOUND -> 404;
    };
  }

  private void stream(Context ctx) {
    String after =
        Optional.ofNullable(ctx.header("Last-Event-ID")).filter(it -> !it.isEmpty()).orElse("-1");
    if (!after.matches("-1|[0-9]{1,18}")) {
      throw HttpFailure.invalid("Last-Event-ID must be the id of an event, or -1");
    }
    List<String> excluded =
        Stream.of(requireNonNullElse(ctx.queryParam("exclude"), "").split(",", -1))
            .map(String::strip)
            .filter(it -> !it.isEmpty())
            .toList();
    Session session = sessions.open(ctx);
    ctx.contentType("text/event-stream").header("Cache-Control", "no-cache");
    try {
      new EventSubscriber(session, ids, excluded, ctx.res().getOutputStream())
          .stream(Long.parseLong(after));
    } catch (IOException | InterruptedException | Refusal e) {
      // The client has left, the server is stopping, or the store has failed. The client can come
      // back where it was.
    }
  }
}
