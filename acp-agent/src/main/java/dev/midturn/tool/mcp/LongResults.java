package dev.midturn.tool.mcp;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Arguments;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.tool.OutputLimit;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Gives a long MCP result in parts. Unlike a file it cannot be read again, as its call may have had
 * an effect, so the latest few are kept in memory.
 */
final class LongResults implements Tool {
  private static final int KEPT = 4;

  private static final Spec SPEC =
      new Spec(
          "read_result",
          "Read on in an MCP tool's result that was too long to give at once.",
          """
          {"type":"object","required":["id","offset"],"properties":{
           "id":{"type":"integer","description":"From the note at the end of the last part"},
           "offset":{"type":"integer","description":"In characters"}}}
          """,
          Effect.READ);

  record Args(int id, int offset) {}

  private final Map<Integer, String> texts = new ConcurrentHashMap<>();
  private final AtomicInteger lastId = new AtomicInteger();

  /** {@code whole}, or its first part and how to get the next. */
  Output firstPart(Output whole) {
    if (whole.text().length() <= OutputLimit.CHARS) {
      return whole;
    }
    int id = lastId.incrementAndGet();
    texts.put(id, whole.text());
    texts.remove(id - KEPT);
    return new Output(part(id, whole.text(), 0), whole.failed(), null).withImages(whole.images());
  }

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    Args args = Arguments.read(arguments, Args.class);
    String text = texts.get(args.id());
    if (text == null) {
      throw new ToolException(
          "Only the last " + KEPT + " long results of an open session are kept.");
    } else if (args.offset() < 0 || args.offset() >= text.length()) {
      throw new ToolException("That result has " + text.length() + " characters.");
    }
    return new Action(
        Preview.titled("Read on in a long result", ToolKind.READ),
        "reading results",
        "",
        context -> Output.of(part(args.id(), text, args.offset())));
  }

  private static String part(int id, String text, int offset) {
    int start = Excerpt.start(text, offset).length();
    String part = Excerpt.start(text.substring(start), OutputLimit.CHARS);
    int next = start + part.length();
    return next == text.length()
        ? part
        : "%s\n[%s characters follow. Go on with read_result, id %s, offset %s.]"
            .formatted(part, text.length() - next, id, next);
  }
}
