package dev.midturn.model.openai;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.annotations.SerializedName;
import dev.midturn.model.format.CallDraft;
import dev.midturn.model.format.PassageDraft;
import dev.midturn.model.format.ResponseDraft;
import dev.midturn.model.format.StreamedText;
import dev.midturn.model.format.Wire;
import dev.midturn.model.http.Failure;
import dev.midturn.model.http.ModelServer;
import dev.midturn.port.Model;
import dev.midturn.protocol.json.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a stream of Responses events. Deltas are shown, and an item's state comes from its end.
 * Ends are matched to starts by their order: some servers change an item's id on the way, and
 * llama.cpp ends all items last.
 */
final class ResponsesDecoder implements ModelServer.EventSink {
  /** Keys of a part's state: a whole reasoning item, and the id and phase of any other. */
  static final String ITEM = "item";

  static final String ITEM_ID = "item_id";
  static final String PHASE = "phase";

  private static final String PARAGRAPH = "\n\n";

  record Event(
      @Nullable String type,
      @Nullable JsonElement delta,
      @Nullable JsonElement item,
      @Nullable Outcome response) {}

  record Item(
      String type,
      @Nullable String id,
      @Nullable String phase,
      @SerializedName("call_id") @Nullable String callId,
      @Nullable String name,
      @Nullable JsonElement arguments,
      @Nullable List<Part> summary,
      @Nullable List<Part> content,
      @SerializedName("encrypted_content") @Nullable String encrypted) {}

  record Part(@Nullable String type, @Nullable String text, @Nullable String refusal) {}

  record Outcome(
      @Nullable String status,
      @SerializedName("incomplete_details") @Nullable Incomplete incomplete,
      @Nullable JsonElement error,
      @Nullable Counts usage) {}

  record Incomplete(@Nullable String reason) {}

  record Counts(
      @SerializedName("input_tokens") @Nullable Long input,
      @SerializedName("output_tokens") @Nullable Long output,
      @SerializedName("input_tokens_details") @Nullable CacheCounts cache) {}

  private final ResponseDraft draft;
  private final Deque<PassageDraft> texts = new ArrayDeque<>();
  private final Deque<PassageDraft> thoughts = new ArrayDeque<>();
  private final Deque<CallDraft> calls = new ArrayDeque<>();
  private boolean refused;

  ResponsesDecoder(ResponseDraft draft) {
    this.draft = draft;
  }

  @Override
  public boolean accept(JsonElement json) throws Failure {
    Event event = Wire.event(json, Event.class);
    String delta = StreamedText.of(event.delta());
    switch (requireNonNullElse(event.type(), "")) {
      case "response.output_item.added" -> start(event);
      case "response.output_item.done" -> end(event);
      case "response.output_text.delta" -> openText().append(delta);
      case "response.refusal.delta" -> {
        refused = true;
        openText().append(delta);
      }
      case "response.reasoning_summary_part.added" ->
          openThought().append(openThought().length() == 0 ? "" : PARAGRAPH);
      case "response.reasoning_summary_text.delta", "response.reasoning_text.delta" ->
          openThought().append(delta);
      case "response.function_call_arguments.delta" -> draft.counted(delta);
      case "response.completed", "response.incomplete", "response.failed" -> {
        finish(event, json);
        return false;
      }
      default -> {}
    }
    return true;
  }

  private void start(Event event) throws Failure {
    Item item = item(event);
    switch (item.type()) {
      case "message" -> texts.add(draft.startText());
      case "reasoning" -> thoughts.add(draft.startThought());
      case "function_call" -> {
        CallDraft call = draft.startCall();
        call.identify(item.callId(), item.name());
        call.setPending(true);
        calls.add(call);
      }
      default -> {}
    }
  }

  private void end(Event event) throws Failure {
    Item item = item(event);
    List<Part> content = requireNonNullElse(item.content(), List.of());
    switch (item.type()) {
      case "message" -> {
        PassageDraft text = texts.isEmpty() ? draft.startText() : texts.remove();
        refused |= content.stream().anyMatch(part -> part.refusal() != null);
        text.complete(wordsOf(content, ""));
        text.keep(ITEM_ID, item.id());
        text.keep(PHASE, item.phase());
      }
      case "reasoning" -> endReasoning(item, content);
      case "function_call" -> {
        CallDraft call =
            calls.stream()
                .filter(open -> open.id().equals(item.callId()))
                .findFirst()
                .orElse(calls.peek());
        if (call == null) {
          call = draft.startCall();
        }
        calls.remove(call);
        call.identify(item.callId(), item.name());
        call.appendArguments(StreamedText.ofArguments(item.arguments()));
        call.setPending(false);
        call.keep(ITEM_ID, item.id());
      }
      default -> {}
    }
  }

  /** Nothing is stored on the server, so an item that has only its id could not be sent back. */
  private void endReasoning(Item item, List<Part> content) throws Failure {
    PassageDraft thought = thoughts.isEmpty() ? draft.startThought() : thoughts.remove();
    List<Part> summary = requireNonNullElse(item.summary(), List.of());
    thought.complete(wordsOf(summary.isEmpty() ? content : summary, PARAGRAPH));
    String encrypted = requireNonNullElse(item.encrypted(), "");
    if (encrypted.isEmpty() && content.isEmpty()) {
      thought.keep(ITEM_ID, item.id());
    } else {
      thought.keep(
          ITEM,
          Json.write(
              new Item(
                  item.type(),
                  item.id(),
                  null,
                  null,
                  null,
                  null,
                  summary,
                  content.isEmpty() ? null : content,
                  encrypted.isEmpty() ? null : encrypted)));
    }
  }

  private void finish(Event event, JsonElement json) throws Failure {
    Outcome outcome = requireNonNullElse(event.response(), new Outcome(null, null, null, null));
    if (outcome.error() != null || "response.failed".equals(event.type())) {
      throw Failure.event(requireNonNullElse(outcome.error(), json));
    }
    Counts counts = outcome.usage();
    if (counts != null) {
      draft.usage(
          CacheCounts.usage(
              requireNonNullElse(counts.input(), 0L),
              requireNonNullElse(counts.output(), 0L),
              counts.cache()));
    }
    if (refused
        || (outcome.incomplete() != null
            && "content_filter".equals(outcome.incomplete().reason()))) {
      draft.finish(Model.Finish.REFUSAL);
    } else if ("response.incomplete".equals(event.type())
        || "incomplete".equals(outcome.status())) {
      draft.finish(Model.Finish.LENGTH);
    } else {
      draft.finish(Model.Finish.COMPLETE);
    }
  }

  private PassageDraft openText() throws Failure {
    if (texts.isEmpty()) {
      texts.add(draft.startText());
    }
    return texts.getLast();
  }

  private PassageDraft openThought() throws Failure {
    if (thoughts.isEmpty()) {
      thoughts.add(draft.startThought());
    }
    return thoughts.getLast();
  }

  private static String wordsOf(List<Part> parts, String separator) {
    return parts.stream()
        .map(part -> requireNonNullElse(part.text(), requireNonNullElse(part.refusal(), "")))
        .collect(joining(separator));
  }

  /** Items of other types may use the same field names for other shapes. */
  private static Item item(Event event) {
    String type = event.item() instanceof JsonObject item ? StreamedText.of(item.get("type")) : "";
    return Set.of("message", "reasoning", "function_call").contains(type)
        ? Json.bind(event.item(), Item.class, "item")
        : new Item(type, null, null, null, null, null, null, null, null);
  }
}
