package dev.midturn.session.context;

import dev.midturn.port.Message;
import dev.midturn.protocol.content.ContentBlock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The last resort for a request that no summary can make fit: its longest texts lose their middle.
 * Only the request is changed, so a model with a larger window would get all of it.
 *
 * @param count how many messages it applies to, from the first
 * @param maxTokens the size that each text, file and image among them may have
 */
public record Shortening(int count, long maxTokens) {
  public static final Shortening NONE = new Shortening(0, Long.MAX_VALUE);

  private static final String NO_IMAGE = "[An image was left out to fit the context window.]";

  /** Makes {@code messages} take about {@code room} tokens. */
  public static Shortening toFit(List<Message> messages, long room) {
    return new Shortening(
        messages.size(),
        Tokens.fairShare(messages.stream().flatMapToLong(Shortening::sizes), room));
  }

  public List<Message> apply(List<Message> messages) {
    List<Message> shown = new ArrayList<>(messages);
    shown.subList(0, count).replaceAll(this::shorten);
    return Collections.unmodifiableList(shown);
  }

  private static LongStream sizes(Message message) {
    return message instanceof Message.User user
        ? user.content().stream().mapToLong(Tokens::of)
        : LongStream.of(Tokens.of(message));
  }

  private Message shorten(Message message) {
    if (message instanceof Message.User user) {
      return new Message.User(user.content().stream().map(this::shorten).toList());
    } else if (Tokens.of(message) <= maxTokens) {
      return message;
    } else if (message instanceof Message.Result result) {
      String text = result.text() + ("\n" + NO_IMAGE).repeat(result.images().size());
      return new Message.Result(result.callId(), Tokens.cut(text, maxTokens), result.failed());
    }
    Message.Assistant response = (Message.Assistant) message;
    // Calls are never cut, because they may be signed and their results refer to them.
    return response.calls().isEmpty()
        ? new Message.Assistant(List.of(), Tokens.cut(response.text(), maxTokens), List.of())
        : response;
  }

  private ContentBlock shorten(ContentBlock block) {
    if (Tokens.of(block) <= maxTokens) {
      return block;
    } else if (block instanceof ContentBlock.Image) {
      return new ContentBlock.Text(NO_IMAGE);
    }
    String text = Tokens.cut(Tokens.textOf(block), maxTokens);
    return block instanceof ContentBlock.Resource embedded
        ? new ContentBlock.Resource(
            new ContentBlock.Resource.Contents(
                embedded.resource().uri(), embedded.resource().mimeType(), text, null))
        : new ContentBlock.Text(text);
  }
}
