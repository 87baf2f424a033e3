package dev.midturn.conformance.inbox;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.support.Node;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dialects, and how {@code initialize} advertises each. */
public enum Dialect {
  ZCODER(ZcoderInbox.class),
  TANSR(TansrInbox.class),
  STEERING(SteeringInbox.class),
  MIDTURN(MidturnInbox.class),
  /** Version 2's own prompt. It has no inbox, because it gives no receipt before it delivers. */
  V2(null);

  /** Those that extend version 1, and have an {@link Inbox}. */
  public static List<Dialect> extensions() {
    return Stream.of(values()).filter(dialect -> dialect.type != null).toList();
  }

  private final @Nullable Class<? extends Inbox> type;

  Dialect(@Nullable Class<? extends Inbox> type) {
    this.type = type;
  }

  /** Whether this dialect's inbox is a {@code kind}. */
  public boolean provides(Class<?> kind) {
    return type != null && kind.isAssignableFrom(type);
  }

  public boolean offeredIn(Node offer) {
    Node meta = offer.get("agentCapabilities", "_meta");
    return switch (this) {
      case ZCODER -> meta.get("zcoder/inputQueue").is(true);
      case TANSR -> meta.get("tansr.com", "midTurnInput").exists();
      case STEERING -> offer.get("_meta", "steering", "supported").is(true);
      case MIDTURN -> midturnMethods(offer).contains("input/submit");
      case V2 -> offer.get("protocolVersion").is(2);
    };
  }

  public static List<String> midturnMethods(Node offer) {
    return offer.get("agentCapabilities", "_meta", "midturn", "methods").texts();
  }

  public Inbox inbox(AcpSession session) {
    return switch (this) {
      case ZCODER -> new ZcoderInbox(session);
      case TANSR -> new TansrInbox(session);
      case STEERING -> new SteeringInbox(session);
      case MIDTURN -> new MidturnInbox(session);
      case V2 -> throw new IllegalStateException("version 2 has no inbox");
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
