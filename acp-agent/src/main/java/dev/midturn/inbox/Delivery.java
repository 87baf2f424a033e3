package dev.midturn.inbox;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Input.Kind;
import dev.midturn.inbox.Input.Stage;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The owner's side of a session's queue: opening and ending turns, and moving input into history.
 * Every method is one transaction.
 */
public final class Delivery {
  /** What a turn does after a task. */
  public sealed interface Next {
    /** These messages are now in history. {@code steered} if they came as steers. */
    record Messages(List<Entry.Stored> consumed, boolean steered) implements Next {}

    /** This command is next. It is not yet claimed. */
    record Command(Input input) implements Next {}

    /** Nothing was left, so the turn is closed. */
    record Closed() implements Next {}
  }

  private final Store store;
  private final SessionId session;

  public Delivery(Store store, SessionId session) {
    this.store = store;
    this.session = session;
  }

  /**
   * Opens a turn, and keeps its opening entries for {@link #begin}: a cancelled turn may still be
   * writing its last results (S2).
   */
  public void open(TurnId turn, List<Entry> opening) {
    store.change(
        tables -> {
          tables.sessions().setOpenTurn(session, turn);
          opening.forEach(entry -> tables.history().holdOpening(session, turn, entry));
        });
  }

  /** Opens a turn whose prompt is a {@code !} command. As an input, it gets a claim too (S6). */
  public void openWithCommand(TurnId turn, String typed) {
    store.change(
        tables -> {
          tables.sessions().setOpenTurn(session, turn);
          long ordinal = tables.inputs().lastOrdinal(session) + 1;
          Input command =
              new Input(
                  InputId.random(),
                  turn,
                  ordinal,
                  1,
                  Mode.FOLLOW_UP,
                  Kind.OPENING_SHELL,
                  typed,
                  Stage.BACKLOG,
                  null);
          tables.inputs().add(session, command, ContentBlock.text(typed));
        });
  }

  /** Opens a turn with all parked input as its backlog (S5). */
  public void openWithParked(TurnId turn) {
    store.change(
        tables -> {
          tables.sessions().setOpenTurn(session, turn);
          toBacklog(tables, Input::isParked);
        });
  }

  /** Moves into history the opening entries of {@code turn} and earlier turns; with null, all. */
  public List<Entry.Stored> begin(@Nullable TurnId turn) {
    return store.write(
        tables ->
            tables.history().takeOpenings(session, turn).stream()
                .map(entry -> tables.history().append(session, entry))
                .toList());
  }

  /** Consumes the steers that may join the running task (D1). */
  public List<Entry.Stored> takeSteers() {
    return store.write(tables -> consume(tables, order(tables).steers()));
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
    return store.write(
        tables -> {
          DeliveryOrder order = order(tables);
          List<Input> steers = afterAnswer ? order.steers() : List.of();
          List<Input> next = steers.isEmpty() ? order.nextTask() : steers;
          if (next.isEmpty()) {
            tables.sessions().setOpenTurn(session, null);
            return new Next.Closed();
          }
          Input first = next.get(0);
          return first.isShell()
              ? new Next.Command(first)
              : new Next.Messages(
                  consume(tables, next),
                  first.stage() == Stage.WAITING && first.mode() == Mode.STEER);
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
    store.change(tables -> endOpenTurn(tables, session, reason));
  }

  /** Claims a command before it starts. False if it was dropped meanwhile (S6). */
  public boolean claim(InputId command) {
    return store.write(
        tables -> {
          Optional<Input> due = tables.inputs().find(session, command).filter(Input::isDue);
          due.ifPresent(input -> tables.inputs().update(session, input.movedTo(Stage.CLAIMED)));
          return due.isPresent();
        });
  }

  /** Consumes a command with its result, unless it was dropped before it could be claimed. */
  public Optional<Entry.Stored> settle(InputId command, Entry.Result result) {
    return store.write(
        tables ->
            tables
                .inputs()
                .find(session, command)
                .filter(input -> input.state() == Input.State.ACCEPTED)
                .map(
                    input ->
                        consume(
                            tables,
                            input,
                            new Entry.Shell(
                                input.text(),
                                input.kind() == Kind.OPENING_SHELL ? null : input.id(),
                                result))));
  }

  /** The commands that were started and have no result. */
  public List<Input> claimed() {
    return store.read(tables -> tables.inputs().pending(session)).stream()
        .filter(input -> input.stage() == Stage.CLAIMED)
        .toList();
  }

  /** As {@link #end}, inside a transaction that has found the owner dead (A7). */
  public static void endOpenTurn(Tables tables, SessionId session, EndReason reason) {
    if (tables.sessions().openTurn(session).isEmpty()) {
      return;
    }
    tables.sessions().setOpenTurn(session, null);
    for (Input input : tables.inputs().pending(session)) {
      if (input.isDue()) {
        tables
            .inputs()
            .update(
                session,
                input.kind() == Kind.STRICT
                    ? input.expiredBy(reason)
                    : input.movedTo(Stage.PARKED));
      }
    }
  }

  private void toBacklog(Tables tables, Predicate<Input> chosen) {
    tables.inputs().pending(session).stream()
        .filter(chosen)
        .forEach(input -> tables.inputs().update(session, input.movedTo(Stage.BACKLOG)));
  }

  private DeliveryOrder order(Tables tables) {
    return new DeliveryOrder(
        tables.inputs().pending(session), tables.sessions().preferences(session));
  }

  private List<Entry.Stored> consume(Tables tables, List<Input> messages) {
    return messages.stream()
        .map(
            input ->
                consume(
                    tables,
                    input,
                    new Entry.User(tables.inputs().content(session, input.id()), input.id())))
        .toList();
  }

  /** The receipt and the history change together or not at all (D6). */
  private Entry.Stored consume(Tables tables, Input input, Entry entry) {
    tables.inputs().update(session, input.movedTo(Stage.CONSUMED));
    return tables.history().append(session, entry);
  }
}
