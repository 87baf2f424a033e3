package dev.midturn.protocol.v2;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.acp.AgentCapabilities;
import dev.midturn.protocol.acp.ClientCapabilities;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.rpc.Empty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The handshake. A capability that is absent is not offered. */
public interface InitializeV2 {
  int PROTOCOL_VERSION = 2;

  record Request(int protocolVersion, Info info, @Nullable ClientOffer capabilities) {}

  /** An agent that answers with version 1 sends no {@code info}. */
  record Response(
      int protocolVersion,
      @Nullable Info info,
      @Nullable AgentOffer capabilities,
      @Nullable List<AuthMethod> authMethods,
      @SerializedName("_meta") Initialize.@Nullable Meta meta) {}

  record Info(String name, String version) {}

  record ClientOffer(
      @Nullable ClientAuth auth,
      ClientCapabilities.@Nullable Questions elicitation,
      @SerializedName("_meta") ClientCapabilities.@Nullable Meta meta) {
    public static final ClientOffer NONE = new ClientOffer(null, null);

    /** A client that offers nothing but wants {@code _midturn/queue_update}. */
    public static final ClientOffer QUEUE_UPDATES =
        new ClientOffer(null, ClientCapabilities.QUEUE_UPDATES.meta());

    /** A client that shows no forms. */
    public ClientOffer(@Nullable ClientAuth auth, ClientCapabilities.@Nullable Meta meta) {
      this(auth, null, meta);
    }
  }

  record ClientAuth(@Nullable Empty terminal) {}

  record AgentOffer(
      @Nullable SessionOffer session,
      AgentCapabilities.@Nullable Auth auth,
      @SerializedName("_meta") AgentCapabilities.@Nullable Meta meta) {}

  /** Its presence promises new, list, resume, close, prompt and cancel. */
  record SessionOffer(
      @Nullable Prompts prompt,
      @Nullable Mcp mcp,
      @Nullable Empty delete,
      @Nullable Empty title,
      @Nullable Empty additionalDirectories,
      @Nullable Empty fork) {}

  record Prompts(@Nullable Empty image, @Nullable Empty embeddedContext) {}

  record Mcp(@Nullable Empty stdio, @Nullable Empty http) {}

  /** With {@code type} "terminal", the client runs its agent command with {@code args} added. */
  record AuthMethod(
      String type,
      String methodId,
      String name,
      @Nullable String description,
      @Nullable List<String> args) {}
}
