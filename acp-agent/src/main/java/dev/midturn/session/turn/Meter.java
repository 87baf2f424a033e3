package dev.midturn.session.turn;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.history.Spending;
import dev.midturn.inbox.EndReason;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Effort;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.port.Usage;
import dev.midturn.session.Budgets;
import dev.midturn.session.context.Tokens;
import dev.midturn.session.state.SessionSettings;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a turn's model requests, counts what they use, and says when a budget is spent (D8). What a
 * child uses counts in its parent's turn too (C6).
 */
public final class Meter {
  /** A budget that has run out, and how to say so. */
  public record Spent(EndReason reason, String notice) {}

  /** The turn's time ran out during a request, or while it waited to be sent again. */
  static final class OutOfTime extends RuntimeException {
    private final transient Spent spent;

    OutOfTime(Spent spent) {
      super(spent.notice(), null, false, false);
      this.spent = spent;
    }

    Spent spent() {
      return spent;
    }
  }

  private final SessionSettings settings;
  private final @Nullable Meter parent;
  private final Model model;
  private final @Nullable Effort effort;
  private final String cacheKey;
  private final Budgets budgets;
  private final Consumer<Spending> charged;
  private final Clock clock;
  private final Instant startedAt;
  private final AtomicReference<Spending> spending = new AtomicReference<>(Spending.NONE);

  /** Those under way count too, or children that ask at once would each take the last one. */
  private final AtomicInteger requests = new AtomicInteger();

  public Meter(
      SessionSettings settings,
      Budgets budgets,
      Clock clock,
      Consumer<Spending> charged,
      @Nullable Meter parent)
      throws ModelException {
    this.settings = settings;
    this.parent = parent;
    this.budgets = budgets;
    this.model = settings.model();
    if (upToRoot().anyMatch(meter -> meter.budgets.maxCost() != null)
        && model.cost(Usage.NONE) == null) {
      throw new ModelException(
          ModelException.Kind.NOT_CONFIGURED,
          "--max-cost needs the price of %1$s. Run `midturn models`, or set input-price and output-price under [%1$s] in the config file."
              .formatted(settings.modelName()));
    }

    this.effort = settings.effort();
    this.cacheKey = settings.session().value();
    this.charged = charged;
    this.clock = clock;
    this.startedAt = clock.instant();
  }

  public int contextWindow() {
    return model.contextWindow();
  }

  public Spending spending() {
    return requireNonNull(spending.get());
  }

  public Model.Response ask(Model.Request request, Model.Listener listener, AbortSignal abort)
      throws ModelException {
    abort.check();
    upToRoot().forEach(meter -> meter.requests.incrementAndGet());
    Usage usage = Usage.NONE;
    AbortSignal cut = new AbortSignal();
    CompletableFuture<Spent> deadline = deadline();
    var unused = deadline.thenRun(cut::raise);
    try (AbortSignal.Registration onAbort = abort.onRaise(cut::raise)) {
      Model.Response response =
          model.respond(
              new Model.Request(
                  request.systemPrompt(), request.tools(), request.messages(), effort, cacheKey),
              listener,
              cut);
      usage = response.usage() == null ? estimate(request, response) : response.usage();
      return response;
    } catch (AbortSignal.Aborted e) {
      if (abort.isRaised() || !deadline.isDone()) {
        throw e;
      }
      listener.countdown(0);
      throw new OutOfTime(deadline.join());
    } finally {
      deadline.cancel(false);
      Spending used = new Spending(1, usage, model.cost(usage));
      upToRoot().forEach(meter -> meter.charge(used));
    }
  }

  public Optional<Spent> spent() {
    return upToRoot().flatMap(meter -> meter.ownSpent().or(meter::goalSpent).stream()).findFirst();
  }

  private Stream<Meter> upToRoot() {
    return Stream.iterate(this, Objects::nonNull, meter -> meter.parent);
  }

  private void charge(Spending used) {
    spending.accumulateAndGet(used, Spending::plus);
    charged.accept(used);
  }

  private Optional<Spent> goalSpent() {
    return settings
        .goal()
        .filter(goal -> goal.isPursued() && goal.isOverBudget())
        .map(
            goal ->
                new Spent(
                    EndReason.MAX_TOKENS,
                    "The goal has spent its budget of "
                        + goal.tokenLimit()
                        + " tokens. `/goal resume` lifts it."));
  }

  private Optional<Spent> ownSpent() {
    Duration maxTime = budgets.maxTime();
    if (requests.get() >= budgets.maxRequests()) {
      return spent(
          EndReason.MAX_REQUESTS, budgets.maxRequests() + " model requests", "--max-requests");
    } else if (maxTime != null && elapsed().compareTo(maxTime) >= 0) {
      return timeSpent(maxTime);
    } else if (budgets.maxTokens() != null
        && spending().usage().totalTokens() >= budgets.maxTokens()) {
      return spent(EndReason.MAX_TOKENS, budgets.maxTokens() + " tokens", "--max-tokens");
    } else if (budgets.maxCost() != null
        && requireNonNullElse(spending().cost(), 0.0) >= budgets.maxCost()) {
      return spent(
          EndReason.MAX_COST,
          "$" + BigDecimal.valueOf(budgets.maxCost()).toPlainString(),
          "--max-cost");
    }
    return Optional.empty();
  }

  /** Completes when the time of this turn, or of one above it, runs out. */
  private CompletableFuture<Spent> deadline() {
    CompletableFuture<Spent> deadline = new CompletableFuture<>();
    for (Meter meter : upToRoot().toList()) {
      Duration maxTime = meter.budgets.maxTime();
      if (maxTime != null) {
        long left = maxTime.minus(meter.elapsed()).toMillis() + 1;
        var unused =
            deadline.completeOnTimeout(
                timeSpent(maxTime).orElseThrow(), left, TimeUnit.MILLISECONDS);
      }
    }
    return deadline;
  }

  private Duration elapsed() {
    return Duration.between(startedAt, clock.instant());
  }

  private static Optional<Spent> timeSpent(Duration maxTime) {
    return spent(EndReason.MAX_SECONDS, maxTime.toSeconds() + " seconds", "--max-seconds");
  }

  private static Optional<Spent> spent(EndReason reason, String amount, String flag) {
    return Optional.of(
        new Spent(
            reason, "The turn stopped: it has spent its budget of " + amount + " (" + flag + ")."));
  }

  /** A budget has to hold against a server that reports no usage, too. */
  private static Usage estimate(Model.Request request, Model.Response response) {
    long input =
        Tokens.of(request.systemPrompt()) + request.messages().stream().mapToLong(Tokens::of).sum();
    return new Usage(input, Tokens.of(response.message()), 0, 0);
  }
}
