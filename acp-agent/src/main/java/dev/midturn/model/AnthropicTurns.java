package dev.midturn.model;

import static java.util.Objects.requireNonNull;

import dev.midturn.port.Message;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Folds a conversation into Anthropic's alternating turns. A steer becomes text after the {@code
 * tool_result} blocks of the same user turn, which must come first.
 */
final class AnthropicTurns {
  record Turn(String role, List<AnthropicBlock> content) {}

  private static final String USER = "user";
  private static final Pattern NOT_FOR_IDS = Pattern.compile("[^\\w-]");

  private final List<Turn> turns = new ArrayList<>();
  private final Set<String> usedIds = new HashSet<>();
  private final Map<String, String> wireIds = new HashMap<>();

  private AnthropicTurns() {}

  /** {@code usable} says which sealed thoughts may be sent back. */
  static List<Turn> of(List<Message> messages, Predicate<Message.Thought> usable) {
    AnthropicTurns folded = new AnthropicTurns();
    for (Message message : messages) {
      if (message instanceof Message.User user) {
        user.content().forEach(folded::addUserBlock);
      } else if (message instanceof Message.Assistant assistant) {
        folded.addAssistant(assistant, usable);
      } else if (message instanceof Message.Result result) {
        String id = folded.wireIds.getOrDefault(result.callId(), result.callId());
        folded.add(USER, new AnthropicBlock.ToolResult(id, result.text(), result.failed(), null));
      }
    }
    folded.markForCaching();
    return folded.turns;
  }

  private void addUserBlock(ContentBlock block) {
    if (block instanceof ContentBlock.Image image) {
      AnthropicBlock.Source source =
          new AnthropicBlock.Source("base64", image.mimeType(), image.data());
      add(USER, new AnthropicBlock.Image(source, null));
    } else {
      addText(USER, UserText.of(block));
    }
  }

  private void addAssistant(Message.Assistant assistant, Predicate<Message.Thought> usable) {
    String role = "assistant";
    for (Message.Thought thought : assistant.thoughts()) {
      String signature = thought.state().get("signature");
      if (thought.state().containsKey("redacted") && usable.test(thought)) {
        add(
            role,
            new AnthropicBlock.RedactedThinking(requireNonNull(thought.state().get("redacted"))));
      } else if (signature != null && !OwnThoughts.isModelName(signature) && usable.test(thought)) {
        add(role, new AnthropicBlock.Thinking(thought.text(), signature));
      }
    }
    addText(role, assistant.text());
    for (Message.Call call : assistant.calls()) {
      // Another provider's ids may hold other characters, or repeat from step to step.
      String id = NOT_FOR_IDS.matcher(call.id()).replaceAll("_");
      while (!usedIds.add(id)) {
        id += "_" + usedIds.size();
      }
      wireIds.put(call.id(), id);
      add(role, new AnthropicBlock.ToolUse(id, call.name(), Json.parse(call.arguments())));
    }
  }

  /** The API refuses a text block of nothing but white space. */
  private void addText(String role, String text) {
    if (!text.isBlank()) {
      add(role, new AnthropicBlock.Text(text, null));
    }
  }

  private void add(String role, AnthropicBlock block) {
    if (turns.isEmpty() || !turns.get(turns.size() - 1).role().equals(role)) {
      turns.add(new Turn(role, new ArrayList<>()));
    }
    turns.get(turns.size() - 1).content().add(block);
  }

  /** Marks where this request ends, and where the last one did: a lookup goes back only so far. */
  private void markForCaching() {
    for (Turn turn : turns.subList(Math.max(0, turns.size() - 3), turns.size())) {
      if (turn.role().equals(USER)) {
        int last = turn.content().size() - 1;
        turn.content().set(last, turn.content().get(last).cached());
      }
    }
  }
}
