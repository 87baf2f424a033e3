package dev.midturn.model.google;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import dev.midturn.model.format.CallDraft;
import dev.midturn.model.format.PassageDraft;
import dev.midturn.model.format.ResponseDraft;
import dev.midturn.model.format.StreamedText;
import dev.midturn.model.format.Wire;
import dev.midturn.model.google.GeminiContent.FunctionCall;
import dev.midturn.model.google.GeminiContent.Part;
import dev.midturn.model.http.Failure;
import dev.midturn.model.http.ModelServer;
import dev.midturn.port.Model;
import dev.midturn.port.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a stream of Gemini responses. Text comes in pieces, and a call whole. */
final class GeminiDecoder implements ModelServer.EventSink {
  /** Keys of a part's state: its signature, and the range of text that came with it. */
  static final String SIGNATURE = "thoughtSignature";

  static final String SIGNED_FROM = "signedFrom";
  static final String SIGNED_TO = "signedTo";

  /** Only an id that Gemini gave goes back to it. */
  static final String CALL_ID = "functionCallId";

  record Chunk(
      @Nullable List<Candidate> candidates,
      @Nullable Feedback promptFeedback,
      @Nullable Counts usageMetadata) {}

  record Candidate(
      @Nullable GeminiContent content,
      @Nullable String finishReason,
      @Nullable String finishMessage) {}

  record Feedback(@Nullable String blockReason, @Nullable String blockReasonMessage) {}

  record Counts(
      @Nullable Long promptTokenCount,
      @Nullable Long cachedContentTokenCount,
      @Nullable Long candidatesTokenCount,
      @Nullable Long thoughtsTokenCount) {}

  private final ResponseDraft draft;
  private @Nullable PassageDraft passage;

  GeminiDecoder(ResponseDraft draft) {
    this.draft = draft;
  }

  @Override
  public boolean accept(JsonElement json) throws Failure {
    Chunk chunk = Wire.event(json, Chunk.class);
    if (chunk.usageMetadata() != null) {
      count(chunk.usageMetadata());
    }
    Feedback feedback = chunk.promptFeedback();
    if (feedback != null && feedback.blockReason() != null) {
      draft.refuse(requireNonNullElse(feedback.blockReasonMessage(), feedback.blockReason()));
    }
    if (chunk.candidates() != null && !chunk.candidates().isEmpty()) {
      Candidate candidate = chunk.candidates().get(0);
      if (candidate.content() != null) {
        for (Part part : requireNonNullElse(candidate.content().parts(), List.<Part>of())) {
          take(part);
        }
      }
      if (candidate.finishReason() != null) {
        finish(candidate.finishReason(), candidate.finishMessage());
      }
    }
    return true;
  }

  private void take(Part part) throws Failure {
    FunctionCall whole = part.functionCall();
    String words = StreamedText.of(part.text());
    if (whole != null) {
      passage = null;
      CallDraft call = draft.startCall();
      call.identify(whole.id(), whole.name());
      call.appendArguments(StreamedText.ofArguments(whole.args()));
      call.keep(CALL_ID, whole.id());
      call.keep(SIGNATURE, part.thoughtSignature());
    } else if (!words.isEmpty() || part.thoughtSignature() != null) {
      takeWords(words, requireNonNullElse(part.thought(), false), part.thoughtSignature());
    }
  }

  private void takeWords(String words, boolean thought, @Nullable String signature) throws Failure {
    if (passage == null
        || passage.isThought() != thought
        || (signature != null && passage.has(SIGNATURE))) {
      passage = thought ? draft.startThought() : draft.startText();
    }
    int from = passage.length();
    passage.append(words);
    if (signature != null) {
      passage.keep(SIGNATURE, signature);
      passage.keep(SIGNED_FROM, Integer.toString(from));
      passage.keep(SIGNED_TO, Integer.toString(passage.length()));
    }
  }

  private void count(Counts counts) {
    draft.usage(
        new Usage(
            requireNonNullElse(counts.promptTokenCount(), 0L),
            requireNonNullElse(counts.candidatesTokenCount(), 0L)
                + requireNonNullElse(counts.thoughtsTokenCount(), 0L),
            requireNonNullElse(counts.cachedContentTokenCount(), 0L),
            0));
  }

  private void finish(String reason, @Nullable String message) throws Failure {
    String explained = message == null ? reason : reason + ": " + message;
    switch (reason) {
      case "STOP" -> draft.finish(Model.Finish.COMPLETE);
      case "MAX_TOKENS", "CONTINUATION" -> draft.finish(Model.Finish.LENGTH);
      case "SAFETY",
          "RECITATION",
          "BLOCKLIST",
          "PROHIBITED_CONTENT",
          "SPII",
          "LANGUAGE",
          "ESCALATION" ->
          draft.refuse(explained);
      case "MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "UNEXPECTED_TOOL_CALL" ->
          throw new Failure(Failure.Kind.GARBLED, explained);
      default -> throw new Failure(Failure.Kind.UNUSABLE, "its finish reason is " + explained);
    }
  }
}
