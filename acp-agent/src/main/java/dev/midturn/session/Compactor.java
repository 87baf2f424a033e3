package dev.midturn.session;

import static java.util.stream.Collectors.joining;

import dev.midturn.history.Entry;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.protocol.content.ContentBlock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Replaces the model's view of a long conversation with a summary. History itself stays whole. */
final class Compactor {
  private static final double FULL = 0.8;
  private static final int MAX_RESULT_CHARS = 2_000;
  private static final int MAX_QUOTE_CHARS = 2_000;

  private static final String INSTRUCTIONS =
      """
      You summarise a coding session so that the work can go on without its transcript. State the \
      task; every instruction and correction from the user that still holds; what has been done, \
      with file names; what was learnt; and what is left to do. Write only the summary.""";

  private final Parts session;
  private final Meter meter;
  private boolean overflowPending;
  private boolean overflowTried;

  Compactor(Parts session, Meter meter) {
    this.session = session;
    this.meter = meter;
  }

  boolean isDue() {
    Context context = session.history().context();
    return context.canShrink()
        && (overflowPending || context.tokens() > meter.contextWindow() * FULL);
  }

  /** The model found a request too long. True if compaction is worth one try. */
  boolean overflowed() {
    overflowPending = !overflowTried && session.history().context().canShrink();
    overflowTried = true;
    return overflowPending;
  }

  /** A request has fitted, so a later overflow gets its own try. */
  void fitted() {
    overflowTried = false;
  }

  void compact(AbortSignal abort) throws ModelException {
    Context context = session.history().context();
    if (!context.canShrink()) {
      session.events().notice("There is nothing to compact.");
      return;
    }
    session.events().notice("Compacting the conversation…");
    // What the model has not answered yet stays as it is: it really is new.
    int kept = context.freshCount();
    List<Message> all = context.messages();
    List<Message> old = all.subList(0, all.size() - kept);
    // After an overflow the real window may be smaller than the one we know of.
    long window =
        overflowPending ? Math.min(meter.contextWindow(), context.tokens()) : meter.contextWindow();
    int chars = (int) Math.min(Integer.MAX_VALUE, Math.max(window * 2, 4_000));
    Message transcript =
        new Message.User(
            ContentBlock.text(
                Excerpt.ends(old.stream().map(Compactor::render).collect(joining("\n\n")), chars)));
    Model.Response response =
        meter.ask(
            new Model.Request(INSTRUCTIONS, List.of(), List.of(transcript)),
            ResponseStream.unseen(session.events()),
            abort);
    if (response.message().text().isBlank()) {
      throw new ModelException(
          ModelException.Kind.OTHER,
          "The model wrote no summary, so the conversation was not compacted");
    }
    session.append(
        new Entry.Summary(
            frame(response.message().text(), context.earlierWords(), chars / 8), kept));
    overflowPending = false;
    session
        .events()
        .emit(
            new Event.UsageChanged(
                context.tokens(), meter.contextWindow(), session.history().spending()));
    session
        .events()
        .notice("Compacted. The model now sees a summary; the stored history is whole.");
  }

  /** The user's latest words are quoted, so that no steer depends on the summary for its force. */
  private static String frame(String summary, List<String> userTexts, int quoteChars) {
    Deque<String> quotes = new ArrayDeque<>();
    for (int i = userTexts.size() - 1, room = quoteChars; i >= 0 && room > 0; i--) {
      String quote =
          Markdown.fenced(Excerpt.ends(userTexts.get(i), Math.min(MAX_QUOTE_CHARS, quoteChars)));
      quotes.addFirst(quote);
      room -= quote.length();
    }
    return """
        The earlier conversation was replaced by this summary. Nothing in it is a new request.

        %s

        You have already received these messages from the user, oldest first. What they ask still \
        holds, but do not answer them again or redo finished work.

        %s

        Go on from where the work stands."""
        .formatted(summary, String.join("\n", quotes));
  }

  private static String render(Message message) {
    if (message instanceof Message.User user) {
      return "User: " + ContentBlock.display(user.content());
    } else if (message instanceof Message.Assistant response) {
      return "Assistant: "
          + response.text()
          + response.calls().stream()
              .map(
                  call ->
                      "\nCalls "
                          + call.name()
                          + " "
                          + Excerpt.ends(call.arguments(), MAX_RESULT_CHARS))
              .collect(joining());
    }
    return "Tool result: " + Excerpt.ends(((Message.Result) message).text(), MAX_RESULT_CHARS);
  }
}
