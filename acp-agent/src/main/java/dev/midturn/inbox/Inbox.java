package dev.midturn.inbox;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.inbox.Input.Stage;
import dev.midturn.inbox.Refusal.Reason;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The way into one session's queue, for its owner and for any other process alike (A7). */
public final class Inbox {
  private final Store store;
  private final SessionId session;

  public Inbox(Store store, SessionId session) {
    this.store = store;
    this.session = session;
  }

  /** Accepts input for the open turn (A2), or answers a retry with the current receipt (A3). */
  public Input submit(Submission submission) {
    return submit(submission, tables -> {});
  }

  /** As {@link #submit(Submission)}, with a change {@code alongside} in the same transaction. */
  public Input submit(Submission submission, Consumer<Tables> alongside) {
    validate(submission);
    endOrphanedTurn();
    return store.write(
        tables -> {
          alongside.accept(tables);
          return tables
              .inputs()
              .find(session, submission.id())
              .map(earlier -> retry(tables, earlier, submission))
              .orElseGet(() -> admit(tables, submission));
        });
  }

  public Optional<Input> find(InputId id) {
    endOrphanedTurn();
    return store.read(tables -> tables.inputs().find(session, id));
  }

  /** Whether a living process is still to deliver this input without being asked again. */
  public boolean isOnItsWay(InputId id) {
    return find(id)
        .filter(
            input ->
                input.isDue()
                    || (input.stage() == Stage.CLAIMED
                        && store.write(tables -> tables.hasOwner(session))))
        .isPresent();
  }

  /** The queue that takes what this one's session never reads, if that is a child (C4). */
  public Optional<Inbox> parent() {
    return store
        .read(tables -> tables.children().find(session))
        .map(child -> new Inbox(store, child.parent()));
  }

  public InputQueue queue() {
    endOrphanedTurn();
    return store.read(tables -> new InputQueue(openTurn(tables), tables.inputs().pending(session)));
  }

  /** Changes an input that waits or is parked. The model sees the old or the new, never both. */
  public Input edit(Edit edit) {
    if (edit.content() != null) {
      Contents.check(edit.content());
    }
    endOrphanedTurn();
    return store.write(
        tables -> {
          Input input = require(tables, edit.id());
          requireEditable(input, edit);
          if (edit.content() != null) {
            requireRoom(
                tables.inputs().room(session),
                Contents.size(edit.content())
                    - Contents.size(tables.inputs().content(session, input.id())));
          }
          if (edit.before() != null) {
            move(tables, input.id(), edit.before());
          }
          Input edited = input.editedBy(edit);
          tables.inputs().edit(session, edited, edit.content());
          SteerCopies.update(tables, session, edited);
          return edited;
        });
  }

  /** Discards one input. Doing so again returns the same receipt (S5). */
  public Input drop(InputId id) {
    endOrphanedTurn();
    return store.write(
        tables -> {
          Input input = require(tables, id);
          return switch (input.stage()) {
            case WAITING, BACKLOG, PARKED -> discard(tables, input, Stage.DROPPED);
            case DROPPED, CLEARED, EXPIRED, FORWARDED -> input;
            case CLAIMED, CONSUMED -> throw tooLate(input);
          };
        });
  }

  /** Discards all pending input but a command that has started, and returns it as it was (S5). */
  public InputQueue clear() {
    endOrphanedTurn();
    return store.write(
        tables -> {
          List<Input> removed =
              tables.inputs().pending(session).stream()
                  .filter(input -> input.stage() != Stage.CLAIMED)
                  .toList();
          removed.forEach(input -> discard(tables, input, Stage.CLEARED));
          return new InputQueue(openTurn(tables), removed);
        });
  }

  private static void validate(Submission submission) {
    if (!submission.id().isWellFormed()) {
      throw Refusal.invalid("An input id must be " + InputId.FORM);
    }
    Contents.check(submission.content());
    if (submission.reading() == Submission.Reading.TYPED) {
      Typed typed = Typed.read(submission.content());
      if (typed instanceof Typed.Slash slash) {
        throw Refusal.invalid(
            "/"
                + slash.command().word()
                + " is a command and cannot be queued; send it as a plain prompt");
      } else if (typed instanceof Typed.Shell shell && shell.command().isBlank()) {
        throw Refusal.invalid("The command after ! is empty");
      }
    }
  }

  private Input retry(Tables tables, Input earlier, Submission submission) {
    boolean same =
        (submission.turn() == null || submission.turn().equals(earlier.turnId()))
            && submission.kind() == earlier.kind()
            && new Tables.Original(submission.mode(), submission.content())
                .equals(tables.inputs().original(session, earlier.id()));
    if (!same) {
      throw new Refusal(
          Reason.INPUT_CONFLICT,
          "The id "
              + earlier.id()
              + " was used with another turn, mode or content; new input needs a new id");
    }
    return earlier;
  }

  private Input admit(Tables tables, Submission submission) {
    Tables.Room room = tables.inputs().room(session);
    TurnId open = room.openTurn();
    if (open == null || (submission.turn() != null && !submission.turn().equals(open))) {
      throw Refusal.notOpen(open);
    }
    Limits limits = room.limits();
    if (submission.capped() && room.receipts() >= limits.maxReceipts()) {
      throw new Refusal(
          Reason.RECEIPT_LIMIT,
          "This session has reached its limit of %d receipts; start a new session or raise --max-receipts"
              .formatted(limits.maxReceipts()));
    } else if (room.pending() >= limits.maxPending()) {
      throw new Refusal(
          Reason.QUEUE_FULL,
          "The queue is at its limit of %d pending inputs; wait, use /queue drop or /queue clear, or raise --max-pending"
              .formatted(limits.maxPending()));
    }
    requireRoom(room, Contents.size(submission.content()));
    Input input =
        new Input(
            submission.id(),
            open,
            room.receipts() + 1,
            1,
            submission.mode(),
            requireNonNullElse(submission.timing(), room.steerTiming()),
            submission.kind(),
            ContentBlock.display(submission.content()),
            Stage.WAITING,
            null);
    tables.inputs().add(session, input, submission.content());
    SteerCopies.add(tables, session, input, submission.content());
    return input;
  }

  private static void requireRoom(Tables.Room room, long moreBytes) {
    if (room.pendingBytes() + moreBytes > (long) Limits.MAX_PENDING_MIB << 20) {
      throw new Refusal(
          Reason.QUEUE_FULL,
          "With this input the queue would pass its limit of %d MiB in all; wait, or use /queue drop or /queue clear"
              .formatted(Limits.MAX_PENDING_MIB));
    }
  }

  /**
   * Refuses an edit that comes too late or is stale. An edit never turns words into a command, so
   * correcting a text cannot make it run.
   */
  private static void requireEditable(Input input, Edit edit) {
    if (input.stage() == Stage.CLAIMED || input.stage() == Stage.CONSUMED) {
      throw tooLate(input);
    } else if (input.state() == Input.State.DISCARDED) {
      throw new Refusal(Reason.INPUT_CONFLICT, "Input " + input.id() + " has been discarded");
    } else if (input.revision() != edit.revision()) {
      throw new Refusal(
          Reason.INPUT_CONFLICT,
          "Input %s has changed: it is at revision %d, not %d"
              .formatted(input.id(), input.revision(), edit.revision()));
    } else if (input.isShell()
        && edit.content() != null
        && !(Typed.read(edit.content()) instanceof Typed.Shell shell
            && !shell.command().isBlank())) {
      throw Refusal.invalid("A command stays a command: its new text must be !COMMAND");
    } else if (input.isShell() && edit.mode() == Mode.STEER) {
      throw Refusal.invalid("A command is always a follow-up");
    }
  }

  private void move(Tables tables, InputId moved, InputId before) {
    List<InputId> order =
        new ArrayList<>(tables.inputs().pending(session).stream().map(Input::id).toList());
    if (!order.contains(before)) {
      throw new Refusal(Reason.UNKNOWN_INPUT, "No input " + before + " is pending");
    } else if (!moved.equals(before)) {
      order.remove(moved);
      order.add(order.indexOf(before), moved);
      tables.inputs().reorder(session, order);
    }
  }

  private static Refusal tooLate(Input input) {
    return input.stage() == Stage.CLAIMED
        ? new Refusal(
            Reason.ALREADY_STARTED,
            "The command " + input.id() + " has started; cancel the turn to stop it")
        : new Refusal(
            Reason.ALREADY_CONSUMED,
            "Input " + input.id() + " is already part of the conversation");
  }

  private @Nullable TurnId openTurn(Tables tables) {
    return tables.sessions().openTurn(session).orElse(null);
  }

  private Input require(Tables tables, InputId id) {
    return tables.inputs().find(session, id).orElseThrow(() -> Refusal.unknownInput(id));
  }

  @CanIgnoreReturnValue
  private Input discard(Tables tables, Input input, Stage how) {
    Input discarded = input.movedTo(how);
    tables.inputs().update(session, discarded);
    SteerCopies.update(tables, session, discarded);
    return discarded;
  }

  /** A turn whose owner has died is not open, and whoever finds one ends it (A7). */
  private void endOrphanedTurn() {
    if (!store.owns(session)) {
      store.change(
          tables -> {
            tables.sessions().require(session);
            if (openTurn(tables) != null && !tables.hasOwner(session)) {
              TurnEnds.end(tables, session, EndReason.SHUTDOWN);
            }
          });
    }
  }
}
