package dev.midturn.protocol.acp;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.rpc.Empty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an agent offers in {@code initialize}. Anything absent is not offered. */
public record AgentCapabilities(
    @Nullable Boolean loadSession,
    @Nullable Prompts promptCapabilities,
    @Nullable Mcp mcpCapabilities,
    @Nullable SessionMethods sessionCapabilities,
    @Nullable Auth auth,
    @SerializedName("_meta") @Nullable Meta meta) {

  public record Prompts(@Nullable Boolean image, @Nullable Boolean embeddedContext) {}

  public record Mcp(@Nullable Boolean http) {}

  public record SessionMethods(
      @Nullable Empty list,
      @Nullable Empty resume,
      @Nullable Empty close,
      @Nullable Empty delete,
      @Nullable Empty title,
      @Nullable Empty additionalDirectories,
      @Nullable Empty fork) {}

  public record Auth(@Nullable Empty status) {}

  /** The input dialects, but for {@code _session/steering}, which is in {@link Initialize.Meta}. */
  public record Meta(
      @SerializedName("zcoder/inputQueue") @Nullable Boolean zcoderInputQueue,
      @SerializedName("tansr.com") @Nullable Tansr tansr,
      @Nullable Midturn midturn) {}

  public record Tansr(@Nullable Version midTurnInput) {}

  public record Version(int version) {}

  /** {@code methods} are those served under {@code _midturn/}, such as "input/submit". */
  public record Midturn(int version, List<String> methods) {}
}
