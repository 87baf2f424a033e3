package dev.midturn.inbox;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.history.Entry;
import dev.midturn.inbox.Input.Kind;
import dev.midturn.inbox.Input.Stage;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The owner's side of a session's queue: opening and ending turns, and moving input into history.
 * Every method is one transaction, or part of the one whose tables it is given.
 */
public final class Delivery {
  /** What a turn does after a task. */
  public sealed interface Next {
    /** Messages have entered history. {@code steered} if they came as steers. */
    record Messages(boolean steered) implements Next {}

    /** This command is next. It is not yet claimed. */
    record Command(Input input) implements Next {}

    /** Nothing was left, so the turn is closed. */
    record Closed() implements Next {}
  }

  /** Writes a change, and the entries that it adds to history, in one transaction. */
  public interface Recorder {
    <T> T record(BiFunction<Tables, Consumer<Entry>, T> change);
  }

  private static final String SAID_TO_PARENT =
      "The user said the next message to the agent that started you, and every agent gets it. Follow"
          + " what concerns your task, leave the rest to the others, and end with your whole report.";
  private static final String SAID_BY_PARENT =
      "The next message is from the agent that started you, not from the user.";
  private static final String SAID_TO_CHILD =
      "The user sent that message to a child agent, which ended before it had read it.";

  private final Store store;
  private final SessionId session;
  private final Recorder history;

  public Delivery(Store store, SessionId session, Recorder history) {
    this.store = store;
    this.session = session;
    this.history = history;
  }

  /**
   * Opens a turn, and keeps its opening entries for {@link #begin}: a cancelled turn may still be
   * writing its last results (S2).
   */
  public void open(Tables tables, TurnId turn, List<Entry> opening) {
    tables.sessions().setOpenTurn(session, turn);
    opening.forEach(entry -> tables.openings().hold(session, turn, entry));
  }

  /** Opens the one turn of a child. Whatever holds its {@code parent} holds it too (C3). */
  public void openBelow(SessionId parent, Tables tables, TurnId turn, List<Entry> opening) {
    open(tables, turn, opening);
    SteerCopies.inherit(tables, parent, session, turn);
  }

  /**
   * Opens a turn whose prompt is a {@code !} command. As an input, it gets a claim too (S6).
   *
   * @param id the id that its sender knows it by, which its echo then has; null if there is none
   */
  public Input openWithCommand(Tables tables, TurnId turn, String typed, @Nullable InputId id) {
    tables.sessions().setOpenTurn(session, turn);
    long ordinal = tables.inputs().lastOrdinal(session) + 1;
    Input command =
        new Input(
            id == null ? InputId.random() : id,
            turn,
            ordinal,
            1,
            Mode.FOLLOW_UP,
            Timing.AFTER_BATCH,
            id == null ? Kind.OPENING_SHELL : Kind.SHELL,
            typed,
            Stage.BACKLOG,
            null);
    tables.inputs().add(session, command, ContentBlock.text(typed));
    return command;
  }

  /** Opens a turn with all parked input as its backlog (S5). */
  public void openWithParked(Tables tables, TurnId turn) {
    tables.sessions().setOpenTurn(session, turn);
    toBacklog(tables, Input::isParked);
  }

  /**
   * Makes one input that is parked or in a backlog wait for {@code turn} as it first did. That turn
   * is open, or is opened by this.
   */
  public void requeue(Tables tables, TurnId turn, InputId id) {
    tables.sessions().setOpenTurn(session, turn);
    tables
        .inputs()
        .find(session, id)
        .filter(input -> input.isParked() || input.stage() == Stage.BACKLOG)
        .map(input -> input.movedTo(Stage.WAITING))
        .ifPresent(
            waiting -> {
              tables.inputs().update(session, waiting);
              SteerCopies.update(tables, session, waiting);
            });
  }

  /** Moves into history the opening entries of {@code turn} and earlier turns; with null, all. */
  public void begin(@Nullable TurnId turn) {
    history.record(
        (tables, entries) -> {
          tables.openings().take(session, turn).forEach(entries);
          return true;
        });
  }

  /** Consumes the steers that may join the running task (D1). False if there are none. */
  public boolean takeSteers() {
    return history.record(
        (tables, entries) -> {
          List<Input> steers = order(tables).steers();
          consume(tables, entries, steers);
          return !steers.isEmpty();
        });
  }

  /** Whether a steer waits that keeps calls from starting (H1). */
  public boolean isHolding() {
    return store.read(this::isHolding);
  }

  /** As {@link #isHolding()}, inside a transaction. */
  public boolean isHolding(Tables tables) {
    return new InputQueue(null, tables.inputs().pending(session)).hasSteer(Timing.HOLD);
  }

  /**
   * Gives calls their {@code heldResults} and lets the steers follow, unless none holds by now
   * (H2).
   *
   * @param deliver false if the model could not answer, so that the steers stay pending (D8)
   */
  public boolean hold(List<Entry.Result> heldResults, boolean deliver) {
    return history.record(
        (tables, entries) -> {
          boolean holding = isHolding(tables);
          if (holding) {
            heldResults.forEach(entries);
            consume(tables, entries, deliver ? order(tables).steers() : List.of());
          }
          return holding;
        });
  }

  public boolean hasDeliverableSteer() {
    return store.read(tables -> !order(tables).steers().isEmpty());
  }

  /**
   * Takes what comes next, or closes the turn because nothing does (D7).
   *
   * @param afterAnswer whether the model has just answered, so that a steer keeps its task going
   */
  public Next nextOrClose(boolean afterAnswer) {
    return history.record(
        (tables, entries) -> {
          DeliveryOrder order = order(tables);
          List<Input> steers = afterAnswer ? order.steers() : List.of();
          List<Input> next = steers.isEmpty() ? order.nextTask() : steers;
          if (next.isEmpty()) {
            tables.sessions().setOpenTurn(session, null);
            return new Next.Closed();
          }
          Input first = next.get(0);
          if (first.isShell()) {
            return new Next.Command(first);
          }
          consume(tables, entries, next);
          return new Next.Messages(first.stage() == Stage.WAITING && first.mode() == Mode.STEER);
        });
  }

  /**
   * Closes the turn if nothing is left to deliver, for when nothing more could be answered (D8).
   */
  public boolean closeIfDrained() {
    return store.write(
        tables -> {
          boolean drained = order(tables).nextTask().isEmpty();
          if (drained) {
            tables.sessions().setOpenTurn(session, null);
          }
          return drained;
        });
  }

  /** Makes the open turn's pending input its backlog (S3). False if it has none. */
  public boolean interrupt() {
    return store.write(
        tables -> {
          toBacklog(tables, input -> input.stage() == Stage.WAITING);
          return tables.inputs().pending(session).stream().anyMatch(Input::isDue);
        });
  }

  /** Closes admission and parks what is left (S1, S4). Does nothing if no turn is open. */
  public void end(EndReason reason) {
    store.change(tables -> TurnEnds.end(tables, session, reason));
  }

  /** Claims a command before it starts. False if it was dropped or edited meanwhile (S6). */
  public boolean claim(Input command) {
    return store.write(
        tables -> {
          Optional<Input> due = tables.inputs().find(session, command.id()).filter(command::equals);
          due.ifPresent(input -> tables.inputs().update(session, input.movedTo(Stage.CLAIMED)));
          return due.isPresent();
        });
  }

  /**
   * Consumes a command with its result. False if it was dropped or edited before it could be
   * claimed.
   */
  @CanIgnoreReturnValue
  public boolean settle(Input command, Entry.Result result) {
    return history.record(
        (tables, entries) -> {
          Optional<Input> accepted =
              tables
                  .inputs()
                  .find(session, command.id())
                  .filter(input -> input.stage() == Stage.CLAIMED || input.equals(command));
          accepted.ifPresent(
              input -> {
                tables.inputs().update(session, input.movedTo(Stage.CONSUMED));
                entries.accept(
                    new Entry.Shell(
                        input.text(),
                        input.kind() == Kind.OPENING_SHELL ? null : input.id(),
                        result));
              });
          return accepted.isPresent();
        });
  }

  /** The commands that were started and have no result. */
  public List<Input> claimed() {
    return store.read(tables -> tables.inputs().pending(session)).stream()
        .filter(input -> input.stage() == Stage.CLAIMED)
        .toList();
  }

  private void toBacklog(Tables tables, Predicate<Input> chosen) {
    tables.inputs().pending(session).stream()
        .filter(chosen)
        .forEach(input -> tables.inputs().update(session, input.movedTo(Stage.BACKLOG)));
  }

  private DeliveryOrder order(Tables tables) {
    List<Input> pending = tables.inputs().pending(session);
    // The preferences are not read for a lone input, which any pace delivers.
    return new DeliveryOrder(
        pending, pending.size() > 1 ? tables.sessions().preferences(session) : Preferences.DEFAULT);
  }

  /** The receipt and the history change together or not at all (D6). */
  private void consume(Tables tables, Consumer<Entry> entries, List<Input> messages) {
    for (Input input : messages) {
      tables.inputs().update(session, input.movedTo(Stage.CONSUMED));
      entriesOf(tables, input).forEach(entries);
    }
  }

  /** In a tree of agents, the model is also told who spoke, and to whom. */
  private List<Entry> entriesOf(Tables tables, Input input) {
    Entry words = new Entry.User(tables.inputs().content(session, input.id()), input.id());
    return switch (input.kind()) {
      case COPY -> List.of(new Entry.Note(SAID_TO_PARENT), words);
      case FORWARDED -> List.of(words, new Entry.Note(SAID_TO_CHILD));
      case INSTRUCTION ->
          List.of(
              new Entry.Note(SAID_BY_PARENT),
              new Entry.Instruction(
                  tables.children().find(session).orElseThrow().parent(), input.text()));
      case MESSAGE, STRICT, SHELL, OPENING_SHELL -> List.of(words);
    };
  }
}
