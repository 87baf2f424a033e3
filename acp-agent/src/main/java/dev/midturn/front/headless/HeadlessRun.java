package dev.midturn.front.headless;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.midturn.front.shared.tansr.KernelEvents;
import dev.midturn.front.shared.tansr.TansrInputs;
import dev.midturn.history.Spending;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Refusal;
import dev.midturn.journal.Cursor;
import dev.midturn.journal.Feed;
import dev.midturn.port.Printable;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.ChildStatus;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import dev.midturn.session.Session;
import dev.midturn.session.Subscription;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One prompt, its turn and its result. Nobody is there to ask, so every question is denied. */
public final class HeadlessRun {
  public static final int FAILED = 1;
  public static final int INTERRUPTED = 2;
  public static final int USAGE = 5;

  static final int OVER_BUDGET = 3;
  public static final int TOO_LONG = 4;

  /** The last four are for {@link Format#JSON}, which has no events to tell them. */
  private record Result(
      String type,
      String reason,
      int exitCode,
      KernelEvents.Tokens usage,
      @Nullable SessionId sessionId,
      @Nullable String text,
      @Nullable String error,
      @Nullable List<EndedChild> children) {}

  /** {@code usage} and {@code cost} include those of its own children. */
  private record EndedChild(
      SessionId sessionId,
      String title,
      String reason,
      KernelEvents.Tokens usage,
      @Nullable Double cost) {
    static EndedChild of(ChildStatus status) {
      return new EndedChild(
          status.child().id(),
          status.child().title(),
          TansrInputs.reason(requireNonNull(status.outcome()).reason()),
          KernelEvents.Tokens.of(status.spending().usage()),
          status.spending().cost());
    }
  }

  private final Session session;

  private final Format format;
  private final Output output;
  private final KernelEvents kernel;
  private final Verdict verdict;

  // These are touched only on the feed's thread.
  private final List<EndedChild> children = new ArrayList<>();
  private long seq;
  private String answer = "";
  private boolean modelAnswered;

  /** {@code messages} takes what belongs on stderr. */
  public HeadlessRun(Session session, Format format, OutputStream out, Consumer<String> messages) {
    this.session = session;
    this.format = format;
    this.output = new Output(out, messages, session::cancel);
    this.kernel =
        new KernelEvents(session.id(), session.options().model(), KernelEvents.Decider.MODE);
    this.verdict = new Verdict(session.options().approval());
  }

  /**
   * Runs the turn to its end and returns the exit code.
   *
   * @param control where control frames come from, if they do
   */
  public int run(String prompt, @Nullable InputStream control) {
    return run(prompt, control, null);
  }

  /** As {@link #run(String, InputStream)}, with piped text that may still be arriving. */
  public int run(String prompt, @Nullable InputStream control, @Nullable PipedInput piped) {
    CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    try (Subscription denials = session.subscribe(this::deny);
        Feed feed = session.follow(session.lastSeq(), Cursor.Reader.LOCAL, this::hear)) {
      session.inOrder(
          () -> {
            CompletableFuture<Outcome> outcome = send(prompt, control, feed);
            if (piped != null) {
              CompletableFuture.runAsync(() -> piped.steerWhenEnded(session));
            }
            return outcome.thenAccept(
                ended ->
                    feed.then(
                        () -> exitCode.completeAsync(() -> finish(ended, piped), Runnable::run)));
          });
      return exitCode.join();
    }
  }

  /**
   * What is written first is held back until the turn is open, because the ready record names it.
   */
  private CompletableFuture<Outcome> send(String prompt, @Nullable InputStream control, Feed feed) {
    CompletableFuture<Runnable> opening = new CompletableFuture<>();
    feed.then(
        () -> {
          opening.join().run();
          stream(kernel.sessionCreated(session.workspace(), session.clock().instant()));
        });
    try {
      return session.send(prompt).outcome();
    } catch (Refusal refusal) {
      return completedFuture(
          new Outcome(EndReason.INTERNAL_ERROR, refusal.getMessage(), Spending.NONE));
    } finally {
      opening.complete(
          control == null ? () -> {} : new Control(session, feed, output).starter(control));
    }
  }

  /** In the session's order, so that the turn does not wait for stdout. */
  private void deny(Event event) {
    if (event.body() instanceof Event.PermissionAsked asked) {
      session.dismiss(asked.row().id());
    }
  }

  private void hear(Event event) {
    kernel.translate(event).forEach(this::stream);
    Event.Body body = event.body();
    verdict.hear(body);
    if (body instanceof Event.PermissionAsked asked) {
      output.tell(
          (Verdict.isOptional(asked) ? "Unanswered" : "Denied")
              + ", because nobody can be asked: "
              + asked.row().preview().title());
    } else if (body instanceof Event.Notice notice) {
      output.tell(notice.text());
    } else if (body instanceof Event.ChildStarted started) {
      output.tell(
          "The agent “%s” has started, as session %s."
              .formatted(started.child().title(), started.child().id()));
    } else if (body instanceof Event.ChildEnded ended) {
      children.add(EndedChild.of(ended.status()));
    } else if (body instanceof Event.ResponseSaved saved) {
      answer = saved.message().text();
      modelAnswered = true;
    } else if (body instanceof Event.ToolFinished command && !modelAnswered) {
      answer = command.output(); // The prompt was a `!` command.
    }
  }

  private void stream(KernelEvents.Unnumbered event) {
    if (format == Format.STREAM_JSON) {
      output.write(event.json(++seq));
    }
  }

  private int finish(Outcome outcome, @Nullable PipedInput piped) {
    Verdict.Exit exit = verdict.on(outcome, piped != null && piped.hasUnsent());
    int exitCode = exit.code();
    String reason = TansrInputs.reason(outcome.reason());
    KernelEvents.Tokens usage = KernelEvents.Tokens.of(outcome.spending().usage());
    stream(kernel.sessionEnded(session.clock().instant()));
    if (format == Format.STREAM_JSON) {
      output.write(
          Json.write(new Result("result", reason, exitCode, usage, null, null, null, null)));
    } else if (format == Format.JSON) {
      output.write(
          Json.write(
              new Result(
                  "result",
                  reason,
                  exitCode,
                  usage,
                  session.id(),
                  answer,
                  exit.error(),
                  children.isEmpty() ? null : children)));
    } else if (!answer.isBlank()) {
      output.write(Printable.of(answer.replace("\r\n", "\n").stripTrailing()));
    }
    if (exit.error() != null) {
      output.tell(exit.error());
    }
    boolean lost = output.isEnded();
    output.end();
    return lost && exitCode == 0 ? FAILED : exitCode;
  }
}
