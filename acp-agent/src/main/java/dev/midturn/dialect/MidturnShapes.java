package dev.midturn.dialect;

import dev.midturn.inbox.Input;
import dev.midturn.inbox.InputQueue;
import dev.midturn.inbox.Mode;
import dev.midturn.protocol.dialect.MidturnInput;
import java.util.List;

/** Receipts and queues as the {@code _midturn/} methods and the command line show them. */
public final class MidturnShapes {
  private MidturnShapes() {}

  public static MidturnInput.Receipt receipt(Input input) {
    MidturnInput.Mode mode =
        input.mode() == Mode.STEER ? MidturnInput.Mode.STEER : MidturnInput.Mode.FOLLOW_UP;
    return new MidturnInput.Receipt(
        input.id(),
        input.turnId(),
        mode,
        state(input),
        input.ordinal(),
        input.revision(),
        input.isParked(),
        input.discardReason());
  }

  public static MidturnInput.Queue queue(InputQueue queue) {
    return new MidturnInput.Queue(
        queue.openTurn(), items(queue, Mode.STEER), items(queue, Mode.FOLLOW_UP));
  }

  static MidturnInput.State state(Input input) {
    return switch (input.state()) {
      case ACCEPTED -> MidturnInput.State.ACCEPTED;
      case CONSUMED -> MidturnInput.State.CONSUMED;
      case DISCARDED -> MidturnInput.State.DISCARDED;
    };
  }

  private static List<MidturnInput.Item> items(InputQueue queue, Mode mode) {
    return queue.inputs().stream()
        .filter(input -> input.mode() == mode)
        .map(
            input ->
                new MidturnInput.Item(input.id(), input.ordinal(), input.text(), input.isParked()))
        .toList();
  }
}
