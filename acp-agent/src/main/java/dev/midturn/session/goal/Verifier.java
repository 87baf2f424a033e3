package dev.midturn.session.goal;

import com.google.gson.JsonElement;
import com.google.gson.annotations.SerializedName;
import dev.midturn.history.Goal;
import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import dev.midturn.session.state.History;
import dev.midturn.session.turn.Meter;
import dev.midturn.session.turn.ResponseStream;
import dev.midturn.session.turn.ToolRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a claim that a goal is met, on a copy of history and with tools that only read. */
public final class Verifier {
  private static final int MAX_STEPS = 8;

  private static final String INSTRUCTIONS =
      """
      You verify whether a coding agent has met its goal. Trust evidence, not claims: read the \
      files if in doubt. Later messages from the user amend the goal. End by calling verify_goal.""";

  private static final Tool.Spec VERIFY =
      new Tool.Spec(
          "verify_goal",
          "Gives the verdict on the goal.",
          """
      {"type":"object","properties":{"verdict":{"type":"string","enum":["accept","reject"]},\
      "reason":{"type":"string"},"next_action":{"type":"string"},\
      "missing_evidence":{"type":"string"}},"required":["verdict","reason"]}""",
          Tool.Effect.READ);

  sealed interface Verdict {
    record Accepted() implements Verdict {}

    record Rejected(String feedback) implements Verdict {}

    record Failed(String reason) implements Verdict {}

    record OutOfBudget() implements Verdict {}
  }

  private record Ruling(
      Choice verdict,
      String reason,
      @SerializedName("next_action") @Nullable String nextAction,
      @SerializedName("missing_evidence") @Nullable JsonElement missingEvidence) {
    enum Choice {
      ACCEPT,
      REJECT
    }

    Verdict toVerdict() {
      return verdict == Choice.ACCEPT
          ? new Verdict.Accepted()
          : new Verdict.Rejected(
              reason
                  + (missingEvidence == null ? "" : "\nMissing evidence: " + missingEvidence)
                  + (nextAction == null ? "" : "\nNext: " + nextAction));
    }
  }

  private final Journal journal;
  private final History history;
  private final Meter meter;
  private final ToolRunner readers;

  public Verifier(Journal journal, History history, Meter meter, ToolRunner readers) {
    this.journal = journal;
    this.history = history;
    this.meter = meter;
    this.readers = readers;
  }

  /** Runs while the model's {@code finish} call is the open one. */
  Verdict verify(Goal goal, BooleanSupplier outOfBudget, AbortSignal abort) {
    History.OpenCall finish = history.firstOpenCall().orElseThrow();
    List<Message> messages = new ArrayList<>(history.context().messages());
    messages.add(new Message.Result(finish.call().id(), "Verification has begun.", false));
    messages.add(
        new Message.User(
            ContentBlock.text(
                "Verify that this goal is met, then call verify_goal:\n\n" + goal.objective())));
    List<Tool.Spec> specs = Stream.concat(readers.specs().stream(), Stream.of(VERIFY)).toList();
    for (int step = 0; step < MAX_STEPS; step++) {
      if (outOfBudget.getAsBoolean()) {
        return new Verdict.OutOfBudget();
      }
      Message.Assistant response;
      try {
        response =
            meter
                .ask(
                    new Model.Request(INSTRUCTIONS, specs, List.copyOf(messages)),
                    ResponseStream.unseen(journal),
                    abort)
                .message();
      } catch (ModelException e) {
        return new Verdict.Failed(e.getMessage());
      }
      if (!response.isEmpty()) {
        messages.add(response);
      }
      if (response.calls().isEmpty()) {
        messages.add(
            new Message.User(ContentBlock.text("Give your verdict by calling verify_goal.")));
      }
      for (Message.Call call : response.calls()) {
        if (call.name().equals(VERIFY.name())) {
          try {
            return Json.read(call.arguments(), Ruling.class).toVerdict();
          } catch (JsonException e) {
            messages.add(
                new Message.Result(call.id(), "Invalid arguments: " + e.getMessage(), true));
          }
        } else {
          messages.add(readers.run(finish.rowId(), call, abort).answering(call));
        }
      }
    }
    return new Verdict.Failed("the verifier gave no verdict in " + MAX_STEPS + " steps");
  }
}
