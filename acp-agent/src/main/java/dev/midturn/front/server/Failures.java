package dev.midturn.front.server;

import dev.midturn.concurrent.Guarded;
import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.json.Json;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Tells every failure in the status and shape of the dialect that its path belongs to. */
final class Failures {

  private record V2Error(Detail error) {}

  private record Detail(String code, String message) {}

  private volatile boolean stopping;

  /**
   * The server is stopping, which may itself cause failures. From now on none is reported as the
   * request's fault.
   */
  void markStopping() {
    stopping = true;
  }

  void addTo(RoutesConfig routes) {
    routes.exception(HttpFailure.class, (failure, ctx) -> reply(ctx, failure));
    routes.exception(
        Refusal.class,
        (refusal, ctx) -> reply(ctx, isV2(ctx.path()) ? inV2(refusal) : inV1(refusal)));
    routes.exception(
        HttpResponseException.class,
        (unrouted, ctx) -> reply(ctx, unrouted(ctx, unrouted.getStatus())));
    routes.exception(
        Exception.class,
        (failure, ctx) -> {
          if (!stopping) {
            Guarded.log("A request", failure);
          }
          reply(
              ctx,
              new HttpFailure(
                  500, "internal_error", "Internal error; the server's log has the cause"));
        });
  }

  static Object body(String path, HttpFailure failure) {
    // tansr has no error code for these two statuses.
    String v2Code =
        switch (failure.code()) {
          case Zcoder.INCOMPLETE -> "validation_failed";
          case Zcoder.STOPPING -> "internal_error";
          default -> failure.code();
        };
    return isV2(path)
        ? new V2Error(new Detail(v2Code, failure.getMessage()))
        : new Zcoder.Problem(failure.getMessage(), failure.code());
  }

  /** Describes a request that Jetty could not parse, or whose connection failed. */
  boolean fromJetty(Request request, Response response, Callback done) {
    String message = HttpStatus.getMessage(response.getStatus());
    HttpFailure failure =
        told(
            switch (response.getStatus()) {
              case 400, 408, 500 ->
                  new HttpFailure(response.getStatus(), Zcoder.INCOMPLETE, message);
              case 413, 431 -> new HttpFailure(413, "payload_too_large", message);
              default -> new HttpFailure(response.getStatus(), "validation_failed", message);
            });
    response.setStatus(failure.status());
    response.getHeaders().put("Content-Type", Bodies.JSON);
    Content.Sink.write(
        response,
        true,
        Json.write(body(String.valueOf(request.getHttpURI().getPath()), failure)),
        done);
    return true;
  }

  private void reply(Context ctx, HttpFailure cause) {
    HttpFailure failure = told(cause);
    Bodies.reply(ctx, failure.status(), body(ctx.path(), failure));
  }

  private HttpFailure told(HttpFailure failure) {
    return stopping
        ? new HttpFailure(
            503,
            Zcoder.STOPPING,
            "The server is stopping; this request may or may not have taken effect")
        : failure;
  }

  private static boolean isV2(String path) {
    return path.startsWith("/v2/");
  }

  private static HttpFailure unrouted(Context ctx, int status) {
    String message = "There is no route " + ctx.req().getMethod() + " " + ctx.path();
    return status == 405 && isV2(ctx.path())
        ? new HttpFailure(405, "method_not_allowed", message)
        : new HttpFailure(404, "not_found", message);
  }

  private static HttpFailure inV1(Refusal refusal) {
    Refusal.Reason reason = refusal.reason();
    int status =
        switch (reason) {
          case INVALID -> 400;
          case UNKNOWN_SESSION -> 404;
          case NO_MODEL -> 503;
          default -> 409;
        };
    return new HttpFailure(
        status,
        Json.nameOf(reason == Refusal.Reason.TURN_MISMATCH ? Refusal.Reason.TURN_CLOSED : reason),
        refusal.getMessage());
  }

  private static HttpFailure inV2(Refusal refusal) {
    String message = refusal.getMessage();
    return switch (refusal.reason()) {
      case INVALID -> HttpFailure.invalid(message);
      case UNKNOWN_SESSION -> new HttpFailure(404, "session_not_found", message);
      case SESSION_IN_USE -> new HttpFailure(409, "resume_unavailable", message);
      case TURN_IN_PROGRESS -> new HttpFailure(409, "turn_running", message);
      case QUEUE_FULL, RECEIPT_LIMIT -> new HttpFailure(429, "rate_limited", message);
      default -> new HttpFailure(500, "internal_error", message);
    };
  }
}
