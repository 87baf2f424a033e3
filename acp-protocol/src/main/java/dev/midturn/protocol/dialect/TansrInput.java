package dev.midturn.protocol.dialect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import dev.midturn.protocol.json.WriteNull;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.jspecify.annotations.Nullable;

/** tansr's strict input, which never outlives the turn it targets. Refusals are results. */
public interface TansrInput {
  @JsonRequest("_tansr.com/session/input_capabilities")
  CompletableFuture<Capabilities> inputCapabilities(SessionRef request);

  @JsonRequest("_tansr.com/session/steer")
  CompletableFuture<Result> steer(Steer request);

  @JsonRequest("_tansr.com/session/input_status")
  CompletableFuture<Status> inputStatus(Lookup request);

  record Capabilities(
      int version,
      boolean text,
      boolean textBlocks,
      boolean image,
      boolean memoryAck,
      boolean durableAck,
      String receiptRetention,
      @WriteNull @Nullable Target target) {}

  record Target(String historyEpoch, TurnId turnId) {}

  record Steer(
      SessionId sessionId, String inputId, Target target, Content content, @Nullable Ack ack) {
    public Steer {
      if (inputId.isEmpty() || inputId.length() > 128) {
        throw new IllegalArgumentException("inputId must have 1 to 128 characters");
      }
    }
  }

  record Content(@Nullable String text, @Nullable List<Block> blocks) {
    public static final int MAX_TEXT = 262_144;

    public Content {
      if ((text == null) == (blocks == null)) {
        throw new IllegalArgumentException("needs either text or blocks");
      } else if (blocks != null && blocks.size() > 64) {
        throw new IllegalArgumentException("blocks must hold at most 64 blocks");
      } else if (join(text, blocks).length() > MAX_TEXT) {
        throw new IllegalArgumentException("text must have at most " + MAX_TEXT + " characters");
      }
    }

    public boolean isAllText() {
      return blocks == null || blocks.stream().allMatch(Block.Text.class::isInstance);
    }

    /** The text, or the text blocks joined by newlines. */
    public String joined() {
      return join(text, blocks);
    }

    private static String join(@Nullable String text, @Nullable List<Block> blocks) {
      return blocks == null
          ? requireNonNull(text)
          : blocks.stream()
              .map(block -> block instanceof Block.Text it ? it.text() : "")
              .collect(joining("\n"));
    }
  }

  @Tagged("t")
  sealed interface Block {
    @Tag("text")
    record Text(String text) implements Block {}

    @Tag(Tag.DEFAULT)
    record Other(String t) implements Block {}
  }

  enum Ack {
    MEMORY,
    DURABLE
  }

  /** Has a receipt when accepted, and a code otherwise. */
  record Result(Outcome outcome, @Nullable Receipt receipt, @Nullable Code code) {}

  enum Outcome {
    ACCEPTED,
    CLOSED,
    REJECTED
  }

  enum Code {
    EPOCH_MISMATCH,
    TURN_MISMATCH,
    TURN_CLOSED,
    INPUT_CONFLICT,
    INJECTION_LIMIT,
    DURABLE_UNSUPPORTED,
    CONTENT_UNSUPPORTED,
    INVALID_INPUT,
    INPUT_NOT_FOUND
  }

  record Lookup(SessionId sessionId, String inputId, Target target) {}

  record Status(@WriteNull @Nullable Receipt receipt) {}

  record Receipt(
      String inputId,
      SessionId sessionId,
      String historyEpoch,
      TurnId turnId,
      long ordinal,
      int revision,
      String source,
      Ack durability,
      State state,
      @Nullable String reason) {}

  enum State {
    RESERVED,
    ACCEPTED,
    CONSUMED,
    CANCELLED,
    CLOSED
  }
}
