package dev.midturn.model.format;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.model.http.Failure;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Usage;
import dev.midturn.protocol.json.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A response while it arrives. It passes text on to the listener, and limits the response's size.
 */
public final class ResponseDraft {
  private static final int MAX_CHARS = 8 << 20;

  /** What a part counts for besides its text. */
  private static final int PART_CHARS = 8 << 10;

  private static final int MAX_REASON_CHARS = 1000;

  private final Model.Listener listener;
  private final List<PartDraft> parts = new ArrayList<>();
  private @Nullable PassageDraft onlyText;
  private @Nullable PassageDraft onlyThought;
  private @Nullable CallDraft lastCall;
  private int calls;
  private Model.@Nullable Finish finish;
  private @Nullable Usage usage;
  private boolean textShown;
  private long size;

  public ResponseDraft(Model.Listener listener) {
    this.listener = listener;
  }

  public PassageDraft startText() throws Failure {
    return start(new PassageDraft(this, false));
  }

  public PassageDraft startThought() throws Failure {
    return start(new PassageDraft(this, true));
  }

  public CallDraft startCall() throws Failure {
    lastCall = start(new CallDraft(this, calls++));
    return lastCall;
  }

  /** The thought of an API whose responses have at most one. */
  public PassageDraft thought() throws Failure {
    onlyThought = onlyThought == null ? startThought() : onlyThought;
    return onlyThought;
  }

  /** Adds to the text of an API whose responses have at most one. */
  public void say(String words) throws Failure {
    if (!words.isEmpty()) {
      onlyText = onlyText == null ? startText() : onlyText;
      onlyText.append(words);
    }
  }

  /** Returns {@code piece}, after counting it towards the size limit. */
  @CanIgnoreReturnValue
  public String counted(String piece) throws Failure {
    count(piece.length());
    return piece;
  }

  public void finish(Model.Finish finish) {
    this.finish = finish;
  }

  /** Ends the response as a refusal, and passes on any reason that the provider gives. */
  public void refuse(@Nullable String reason) {
    finish = Model.Finish.REFUSAL;
    if (reason != null && !reason.isBlank()) {
      listener.notice(
          "The provider stopped the response: "
              + Excerpt.abbreviate(reason.strip(), MAX_REASON_CHARS));
    }
  }

  public void usage(Usage usage) {
    this.usage = usage;
  }

  /** Whether the user has seen any of the answer. Thoughts do not count. */
  public boolean hasShownText() {
    return textShown;
  }

  public Model.Response toResponse(String author) throws Failure {
    if (finish == null) {
      throw new Failure(Failure.Kind.CUT_OFF, "the stream ended with no finish reason");
    }
    List<Message.Part> finished = new ArrayList<>();
    Set<String> ids = new HashSet<>();
    for (PartDraft part : parts) {
      if (part instanceof CallDraft call) {
        // A server may close the JSON of a call that it cut, so valid arguments prove nothing.
        boolean cut =
            finish != Model.Finish.COMPLETE && (call == lastCall || !call.hasWholeArguments());
        finished.add(call.toCall(ids, cut));
      } else {
        ((PassageDraft) part).toPart().ifPresent(finished::add);
      }
    }
    return new Model.Response(new Message.Assistant(List.copyOf(finished), author), finish, usage);
  }

  void relayText(String delta, boolean startsPassage) {
    listener.text(startsPassage && textShown ? Message.Assistant.TEXT_SEPARATOR + delta : delta);
    textShown = true;
  }

  void relayCall(Model.CallProgress progress) {
    listener.call(progress);
  }

  void relayThought(String delta) {
    listener.thought(delta);
  }

  void keep(Map<String, String> state, String key, @Nullable String value) throws Failure {
    // Half a surrogate pair could be neither stored nor sent back as it came.
    if (value != null && !value.isEmpty() && Json.isText(value) && !value.equals(state.get(key))) {
      state.put(key, counted(value));
    }
  }

  private <T extends PartDraft> T start(T part) throws Failure {
    count(PART_CHARS);
    parts.add(part);
    return part;
  }

  private void count(int chars) throws Failure {
    size += chars;
    if (size > MAX_CHARS) {
      throw new Failure(Failure.Kind.UNUSABLE, "its response is over 8 MiB and has not ended");
    }
  }
}
