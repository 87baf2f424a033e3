package dev.midturn.model;

import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Usage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A response while it arrives. It relays the text, and bounds what a server can make us hold. */
final class Draft {
  private static final int MAX_CHARS = 8 << 20;

  /** What a call or a thought counts for besides its text. */
  private static final int PART_CHARS = 8 << 10;

  private final Model.Listener listener;
  private final StreamedText text = new StreamedText();
  private final List<Message.Thought> thoughts = new ArrayList<>();
  private final List<DraftCall> calls = new ArrayList<>();
  private StreamedText thought = new StreamedText();
  private @Nullable String signature;
  private Model.@Nullable Finish finish;
  private @Nullable Usage usage;
  private boolean heard;
  private long size;

  Draft(Model.Listener listener) {
    this.listener = listener;
  }

  void text(String piece) throws Failure {
    String delta = text.append(counted(piece));
    if (!delta.isEmpty()) {
      heard = true;
      listener.text(delta);
    }
  }

  void thought(String piece) throws Failure {
    String delta = thought.append(counted(piece));
    if (!delta.isEmpty()) {
      heard = true;
      listener.thought(delta);
    }
  }

  /** Sets what the provider needs to take the current thought back. */
  void signThought(String signature) {
    this.signature = signature;
  }

  /** Closes the current thought. {@code redacted} stands in for one that is not shown. */
  void endThought(@Nullable String redacted) throws Failure {
    if (!thought.isEmpty() || signature != null || redacted != null) {
      count(PART_CHARS);
      thoughts.add(
          new Message.Thought(
              thought.toString(),
              redacted != null
                  ? Map.of("redacted", redacted)
                  : signature != null ? Map.of("signature", signature) : Map.of()));
      thought = new StreamedText();
      signature = null;
    }
  }

  DraftCall startCall() throws Failure {
    count(PART_CHARS);
    DraftCall call = new DraftCall();
    calls.add(call);
    return call;
  }

  /** Returns {@code piece}, after charging it to the bound. */
  String counted(String piece) throws Failure {
    count(piece.length());
    return piece;
  }

  void finish(Model.Finish finish) {
    this.finish = finish;
  }

  void usage(Usage usage) {
    this.usage = usage;
  }

  /** Whether the listener has been given anything. */
  boolean wasHeard() {
    return heard;
  }

  Model.Response toResponse() throws Failure {
    if (finish == null) {
      throw new Failure(Failure.Kind.CUT_OFF, "the stream ended with no finish reason");
    }
    endThought(null);
    List<Message.Call> finished = new ArrayList<>();
    Set<String> ids = new HashSet<>();
    for (DraftCall call : calls) {
      // A server may close the JSON of a call that it cut, so valid arguments prove nothing.
      boolean cut =
          finish != Model.Finish.COMPLETE
              && (finished.size() == calls.size() - 1 || !call.hasWholeArguments());
      finished.add(call.toCall(ids, cut));
    }
    return new Model.Response(
        new Message.Assistant(List.copyOf(thoughts), text.toString(), List.copyOf(finished)),
        finish,
        usage);
  }

  private void count(int chars) throws Failure {
    size += chars;
    if (size > MAX_CHARS) {
      throw new Failure(Failure.Kind.UNUSABLE, "its response has no end in sight, at over 8 MiB");
    }
  }
}
