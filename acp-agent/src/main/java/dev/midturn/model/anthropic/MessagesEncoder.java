package dev.midturn.model.anthropic;

import com.google.gson.annotations.SerializedName;
import dev.midturn.model.format.CallIds;
import dev.midturn.model.format.EncodedList;
import dev.midturn.model.format.UserText;
import dev.midturn.model.format.Wire;
import dev.midturn.port.Effort;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.Verbatim;
import java.util.ArrayList;
import java.util.List;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Folds a conversation into Anthropic's alternating turns. A steer becomes text after the {@code
 * tool_result} blocks of the same user turn, which must come first.
 */
final class MessagesEncoder implements Wire.Encoder {
  private static final String USER = "user";
  private static final String ASSISTANT = "assistant";
  private static final int MIN_THINKING_TOKENS = 1024;

  /**
   * The ends of this request and of the previous one are marked for caching, because Anthropic
   * looks back only about 20 blocks from a mark.
   */
  private static final int MARKED_TURNS = 3;

  record Head(
      String model,
      @SerializedName("max_tokens") int maxTokens,
      @Nullable Thinking thinking,
      @SerializedName("output_config") @Nullable OutputConfig outputConfig,
      @Nullable List<MessagesBlock> system,
      @Nullable List<Definition> tools,
      boolean stream) {}

  record Thinking(
      String type,
      @Nullable String display,
      @SerializedName("budget_tokens") @Nullable Integer budgetTokens) {}

  record OutputConfig(Effort effort) {}

  record Definition(
      String name, String description, @SerializedName("input_schema") Verbatim inputSchema) {
    static Definition of(Tool.Spec spec) {
      return new Definition(spec.name(), spec.description(), new Verbatim(spec.parameters()));
    }
  }

  record Turn(String role, List<MessagesBlock> content) {}

  private final MessagesWire wire;
  private final CallIds ids = new CallIds();
  private final EncodedList<Turn> turns = new EncodedList<>("messages", MARKED_TURNS);
  private @Nullable List<MessagesBlock> system;

  MessagesEncoder(MessagesWire wire) {
    this.wire = wire;
  }

  @Override
  public void instruct(String systemPrompt) {
    system = List.of(new MessagesBlock.Text(systemPrompt, null).cached());
  }

  @Override
  public void add(Message.User user) {
    user.content().forEach(this::addUserBlock);
  }

  @Override
  public void add(Message.Assistant response) {
    response.parts().forEach(this::addPart);
  }

  @Override
  public void add(Message.Result result) {
    String id = ids.ofResult(result);
    add(USER, new MessagesBlock.ToolResult(id, result.text(), result.failed(), null));
  }

  @Override
  public Buffer body(Model.Request request) {
    List<Definition> tools = request.tools().stream().map(Definition::of).toList();
    Effort effort = request.effort();
    return turns.inside(
        new Head(
            wire.model(),
            wire.maxTokens(),
            thinking(effort),
            effort == null || effort == Effort.NONE ? null : new OutputConfig(effort),
            system,
            tools.isEmpty() ? null : tools,
            true),
        MessagesEncoder::markedForCaching);
  }

  private void addUserBlock(ContentBlock block) {
    if (block instanceof ContentBlock.Image image) {
      var source = new MessagesBlock.Source("base64", image.mimeType(), image.data());
      add(USER, new MessagesBlock.Image(source, null));
    } else {
      addText(USER, UserText.of(block));
    }
  }

  private void addPart(Message.Part part) {
    if (part instanceof Message.Text text) {
      addText(ASSISTANT, text.text());
    } else if (part instanceof Message.Call call) {
      String id = ids.ofCall(call.id(), call.id().matches("[\\w-]{1,64}"));
      add(ASSISTANT, new MessagesBlock.ToolUse(id, call.name(), Json.parse(call.arguments())));
    } else if (part instanceof Message.Thought thought
        && wire.thinking() != MessagesWire.Thinking.NONE) {
      String redacted = thought.state().get(MessagesDecoder.REDACTED);
      String signature = thought.state().get(MessagesDecoder.SIGNATURE);
      if (redacted != null) {
        add(ASSISTANT, new MessagesBlock.RedactedThinking(redacted));
      } else if (signature != null) {
        add(ASSISTANT, new MessagesBlock.Thinking(thought.text(), signature));
      }
    }
  }

  /** The API refuses a text block of nothing but white space. */
  private void addText(String role, String text) {
    if (!text.isBlank()) {
      add(role, new MessagesBlock.Text(text, null));
    }
  }

  private void add(String role, MessagesBlock block) {
    Turn turn = turns.last();
    if (turn == null || !turn.role().equals(role)) {
      turn = new Turn(role, new ArrayList<>());
      turns.add(turn);
    }
    turn.content().add(block);
  }

  private @Nullable Thinking thinking(@Nullable Effort effort) {
    if (effort == Effort.NONE && wire.thinking() != MessagesWire.Thinking.NONE) {
      return new Thinking("disabled", null, null);
    }
    int budget = wire.maxTokens() / 4;
    return switch (wire.thinking()) {
      case ADAPTIVE -> new Thinking("adaptive", "summarized", null);
      case BUDGET -> budget >= MIN_THINKING_TOKENS ? new Thinking("enabled", null, budget) : null;
      case NONE -> null;
    };
  }

  private static Turn markedForCaching(Turn turn) {
    if (!turn.role().equals(USER)) {
      return turn;
    }
    List<MessagesBlock> content = new ArrayList<>(turn.content());
    content.add(content.remove(content.size() - 1).cached());
    return new Turn(USER, content);
  }
}
