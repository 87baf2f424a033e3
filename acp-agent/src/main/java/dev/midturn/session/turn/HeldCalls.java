package dev.midturn.session.turn;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.midturn.history.Entry;
import dev.midturn.history.Entry.Status;
import dev.midturn.port.Arguments;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.session.ToolRow;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The calls of a task that steers have held, until the model releases them or they lapse (H4, H5).
 */
final class HeldCalls {
  static final Tool.Spec RUN_HELD =
      new Tool.Spec(
          "run_held",
          "Run calls that a message from the user has held, as you wrote them and in order. Without ids,"
              + " those that the latest message held; earlier ones need their ids. You can make new calls in"
              + " the same response. Calls that you leave never run, and lapse when you give your final answer.",
          "{\"type\":\"object\",\"properties\":{\"ids\":{\"type\":\"array\",\"items\":{\"type\":\"string\"}}}}",
          Tool.Effect.READ);

  private static final int TITLE_CHARS = 100;

  /** A call under its short id, and how its row was titled. */
  record Held(String id, Message.Call call, String title) {
    /** Names the call for the model, such as {@code h2 (run_command: git push)}. */
    String label() {
      String target = title.equals(call.name()) ? "" : ": " + Excerpt.firstLine(title, TITLE_CHARS);
      return id + " (" + call.name() + target + ")";
    }
  }

  private record Choice(@Nullable List<String> ids) {}

  private final Map<String, Held> byId = new LinkedHashMap<>();

  /**
   * What a release without ids covers. A call that the model has left after one steer must not run
   * because it releases what another steer held.
   */
  private Set<String> latest = Set.of();

  private int lastNumber;

  /** Gives a call its id. It is not held until {@link #hold}. */
  Held name(Message.Call call, ToolRow row) {
    return new Held(isRelease(call) ? "" : "h" + ++lastNumber, call, row.preview().title());
  }

  /** Holds the rest of a batch. If a release is among them, what it asked for is held again. */
  void hold(List<Held> calls) {
    Set<String> covered = new HashSet<>();
    for (Held held : calls) {
      if (isRelease(held.call())) {
        covered.addAll(askedForBy(held.call()));
      } else {
        byId.put(held.id(), held);
        covered.add(held.id());
      }
    }
    latest = covered;
  }

  /** A steer has been delivered without holding anything. */
  void steeredAgain() {
    latest = Set.of();
  }

  void remove(Held call) {
    byId.remove(call.id());
  }

  void lapse() {
    byId.clear();
  }

  /** The calls that {@code release} asks for, in the order in which they were held. */
  List<Held> chosenBy(Message.Call release) throws ToolException {
    Set<String> asked = idsOf(release);
    if (byId.isEmpty()) {
      throw new ToolException(
          "No call is held: each runs at most once, and lapses when its task ends. Make the call anew.");
    }
    List<Held> chosen =
        byId.values().stream()
            .filter(held -> (asked.isEmpty() ? latest : asked).contains(held.id()))
            .toList();
    if (chosen.isEmpty() || chosen.size() < asked.size()) {
      throw new ToolException(
          (asked.isEmpty()
                  ? "Nothing was run, because no call is left that the user's latest message held. If an earlier one is still right, give its id: "
                  : "Nothing was run, because the held calls are only: ")
              + byId.values().stream().map(Held::label).collect(joining(", ")));
    }
    return chosen;
  }

  static boolean isRelease(Message.Call call) {
    return call.name().equals(RUN_HELD.name()) && call.defect() == null;
  }

  static Entry.Result result(ToolRow row, Held held) {
    return row.ending(
        Status.HELD,
        isRelease(held.call())
            ? "Held, not run: the user has sent a message. Read it, then call run_held again if you still should."
            : "Held, not run, because the user has sent a message: "
                + held.label()
                + ". If it is still right, run_held runs it.");
  }

  private List<String> askedForBy(Message.Call release) {
    try {
      return chosenBy(release).stream().map(Held::id).toList();
    } catch (ToolException nothingToRun) {
      return List.of();
    }
  }

  private static Set<String> idsOf(Message.Call release) throws ToolException {
    Choice choice = Arguments.read(release.arguments(), Choice.class);
    return Set.copyOf(requireNonNullElse(choice.ids(), List.of()));
  }
}
