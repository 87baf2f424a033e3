package dev.midturn.session.context;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.port.Excerpt;
import dev.midturn.port.Message;
import dev.midturn.protocol.content.ContentBlock;
import java.util.List;
import java.util.stream.LongStream;

/** Estimates sizes in tokens without a tokenizer, and cuts text to such a size. */
public final class Tokens {
  static final int PER_IMAGE = 1_500;

  /** Sizes are added up in quarters of a token, which is what an ASCII character takes. */
  private static final int QUARTERS = 4;

  private static final String GAP = "\n[… cut to fit the context window …]\n";

  private Tokens() {}

  public static long of(String text) {
    long quarters = 0;
    for (int i = 0; i < text.length(); i++) {
      quarters += quarters(text.charAt(i));
    }
    return (quarters + QUARTERS - 1) / QUARTERS;
  }

  public static long of(Message message) {
    if (message instanceof Message.User user) {
      return user.content().stream().mapToLong(Tokens::of).sum();
    } else if (message instanceof Message.Result result) {
      return of(result.text()) + (long) PER_IMAGE * result.images().size();
    }
    Message.Assistant response = (Message.Assistant) message;
    return of(response.text())
        + response.calls().stream().mapToLong(call -> of(call.name()) + of(call.arguments())).sum();
  }

  public static long of(ContentBlock block) {
    return block instanceof ContentBlock.Image ? PER_IMAGE : of(textOf(block));
  }

  /** The two ends of {@code text} within about {@code max} tokens, with a mark where it was cut. */
  public static String cut(String text, long max) {
    if (of(text) <= max) {
      return text;
    }
    long quartersEach = Math.max(0, max - of(GAP)) * QUARTERS / 2;
    int headEnd = 0;
    for (long left = quartersEach; (left -= quarters(text.charAt(headEnd))) >= 0; ) {
      headEnd++;
    }
    int tailStart = text.length();
    for (long left = quartersEach; (left -= quarters(text.charAt(tailStart - 1))) >= 0; ) {
      tailStart--;
    }
    return Excerpt.start(text, headEnd)
        + GAP
        + text.substring(Excerpt.start(text, tailStart).length());
  }

  /**
   * The largest size such that {@code sizes} fit into {@code room} once those above it are cut to
   * it. So small things stay whole, and large ones share what is left.
   */
  static long fairShare(LongStream sizes, long room) {
    long[] ascending = sizes.sorted().toArray();
    long left = room;
    for (int i = 0; i < ascending.length; i++) {
      long share = left / (ascending.length - i);
      if (ascending[i] > share) {
        return share;
      }
      left -= ascending[i];
    }
    return Long.MAX_VALUE;
  }

  static String textOf(ContentBlock block) {
    return block instanceof ContentBlock.Resource embedded
        ? requireNonNullElse(embedded.resource().text(), "")
        : ContentBlock.display(List.of(block));
  }

  /** A Greek or Cyrillic letter is about half a token, and a CJK character a whole one. */
  private static int quarters(char c) {
    return c < 0x80 ? 1 : c < 0x800 ? 2 : QUARTERS;
  }
}
