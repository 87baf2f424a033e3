package dev.midturn.front.shared;

import dev.midturn.inbox.Input;
import dev.midturn.inbox.InputQueue;
import dev.midturn.inbox.Landing;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.SlashCommand;
import dev.midturn.port.Skill;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.Prompt.StopReason;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.protocol.v2.UpdateV2;
import dev.midturn.session.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Receipts, queues, commands and endings as midturn's ACP extension and the command line show them.
 */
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

  /** midturn's own slash commands, and then the {@code skills} whose names are still free. */
  public static SessionUpdate.Commands commands(List<Skill> skills) {
    Map<String, SessionUpdate.Command> commands = new LinkedHashMap<>();
    for (SlashCommand own : SlashCommand.values()) {
      commands.put(own.word(), command(own.word(), own.description(), own.argumentHint()));
    }
    for (Skill skill : skills) {
      commands.putIfAbsent(skill.name(), command(skill.name(), skill.description(), "what to do"));
    }
    return new SessionUpdate.Commands(List.copyOf(commands.values()));
  }

  private static SessionUpdate.Command command(
      String name, String description, @Nullable String hint) {
    return new SessionUpdate.Command(
        name, description, hint == null ? null : new SessionUpdate.CommandInput(hint));
  }

  /** What marks a user's message as the echo of {@code input}; null for a turn's prompt. */
  public static SessionUpdate.@Nullable EchoMeta echo(@Nullable InputId input) {
    return input == null ? null : new SessionUpdate.EchoMeta(new SessionUpdate.Echo(input));
  }

  /** The answer to a prompt that neither failed nor was cancelled, by its exact reason's name. */
  public static Prompt.Response ending(String reason) {
    StopReason stop =
        switch (reason) {
          case "max_requests", "max_seconds" -> StopReason.MAX_TURN_REQUESTS;
          case "max_tokens", "max_cost", "output_limit" -> StopReason.MAX_TOKENS;
          case "refusal" -> StopReason.REFUSAL;
          default -> StopReason.END_TURN;
        };
    return new Prompt.Response(
        stop,
        reason.equals("completed") ? null : new Prompt.ResponseMeta(new Prompt.Ending(reason)));
  }

  public static MidturnInput.State state(Input input) {
    return switch (input.state()) {
      case ACCEPTED -> MidturnInput.State.ACCEPTED;
      case CONSUMED -> MidturnInput.State.CONSUMED;
      case DISCARDED -> MidturnInput.State.DISCARDED;
    };
  }

  private static List<MidturnInput.Item> items(InputQueue queue, Mode mode) {
    List<MidturnInput.Item> items = new ArrayList<>();
    List<Landing> landings = queue.landings();
    for (int i = 0; i < landings.size(); i++) {
      Input input = queue.inputs().get(i);
      if (input.mode() == mode) {
        items.add(
            new MidturnInput.Item(
                input.id(),
                input.ordinal(),
                input.text(),
                input.isParked(),
                input.revision(),
                MidturnInput.Timing.valueOf(input.timing().name()),
                i + 1,
                MidturnInput.Landing.valueOf(landings.get(i).name())));
      }
    }
    return items;
  }

  /** Version 2's state after a turn. Its exact reason is in the same place as in version 1. */
  public static UpdateV2.State idleAfter(Outcome outcome) {
    Prompt.Response ending = ending(Json.nameOf(outcome.reason()));
    String error = outcome.error();
    UpdateV2.StopReason stop =
        outcome.reason().isCancellation()
            ? UpdateV2.StopReason.CANCELLED
            : UpdateV2.StopReason.valueOf(ending.stopReason().name());
    return new UpdateV2.State(
        UpdateV2.Activity.IDLE,
        error == null ? stop : UpdateV2.StopReason.ERROR,
        error == null ? null : new UpdateV2.Problem(RpcException.INTERNAL_ERROR, error),
        null,
        ending.meta());
  }
}
