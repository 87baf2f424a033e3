package dev.midturn.session.context;

import static java.util.stream.Collectors.joining;

import dev.midturn.port.Excerpt;
import dev.midturn.port.Markdown;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.protocol.content.ContentBlock;
import java.util.List;

/** The words of a compaction: what the model is asked, and what it sees from then on. */
public final class Summaries {
  private static final int MAX_DETAIL_CHARS = 2_000;

  /** The least that a quote is cut to. A shorter one would say nothing. */
  private static final int MIN_QUOTE_TOKENS = 24;

  private static final String INSTRUCTIONS =
      """
      You summarise a coding session so that the work can go on without its transcript. State the \
      task; every instruction and correction from the user that still holds; what has been done, \
      with file names; what was learnt; and what is left to do. Write only the summary, in at most \
      %d words.""";

  private Summaries() {}

  /** Asks for a summary of {@code messages}, with a transcript of at most {@code maxTokens}. */
  public static Model.Request request(List<Message> messages, long maxTokens) {
    return new Model.Request(
        INSTRUCTIONS.formatted(Math.min(2_000, maxTokens / 4)),
        List.of(),
        List.of(new Message.User(ContentBlock.text(transcript(messages, maxTokens)))));
  }

  /** A conversation as text, for a model that was no part of it. */
  public static String transcript(List<Message> messages, long maxTokens) {
    return Tokens.cut(messages.stream().map(Summaries::render).collect(joining("\n\n")), maxTokens);
  }

  /** The user's own words are quoted, so that no steer depends on the summary for its force. */
  public static String frame(String summary, List<String> userWords, long maxQuotedTokens) {
    return """
        The earlier conversation was replaced by this summary.

        %s

        You have already received these messages from the user, oldest first. What they ask still \
        holds: go on with whatever is unfinished, and do not redo finished work.

        %s

        Whatever follows is new."""
        .formatted(summary, quotes(userWords, maxQuotedTokens));
  }

  /** The latest of {@code userWords}, each cut to its share of the tokens. */
  public static String quotes(List<String> userWords, long maxQuotedTokens) {
    long room = Math.min(maxQuotedTokens, Context.MAX_QUOTED_TOKENS);
    int count = (int) Math.min(userWords.size(), Math.max(1, room / MIN_QUOTE_TOKENS));
    List<String> latest = userWords.subList(userWords.size() - count, userWords.size());
    long share = Tokens.fairShare(latest.stream().mapToLong(Tokens::of), room);
    return latest.stream()
        .map(words -> Markdown.fenced(Tokens.cut(words, share)))
        .collect(joining("\n"));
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
                          + Excerpt.ends(call.arguments(), MAX_DETAIL_CHARS))
              .collect(joining());
    }
    return "Tool result: " + Excerpt.ends(((Message.Result) message).text(), MAX_DETAIL_CHARS);
  }
}
