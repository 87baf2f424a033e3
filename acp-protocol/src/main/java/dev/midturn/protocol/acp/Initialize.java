package dev.midturn.protocol.acp;

import com.google.gson.annotations.SerializedName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The handshake. What the agent offers is in {@link AgentCapabilities}. */
public interface Initialize {
  int PROTOCOL_VERSION = 1;

  record Request(
      int protocolVersion,
      @Nullable ClientCapabilities clientCapabilities,
      @Nullable Implementation clientInfo) {}

  record Response(
      int protocolVersion,
      @Nullable AgentCapabilities agentCapabilities,
      @Nullable List<AuthMethod> authMethods,
      @Nullable Implementation agentInfo,
      @SerializedName("_meta") @Nullable Meta meta) {}

  record Implementation(String name, @Nullable String version) {}

  /** With {@code type} "terminal", the client runs its agent command with {@code args} added. */
  record AuthMethod(
      @Nullable String type,
      String id,
      String name,
      @Nullable String description,
      @Nullable List<String> args) {}

  record Authenticate(String methodId) {}

  record Meta(@Nullable Steering steering) {}

  /** Advertises {@code _session/steering}. */
  record Steering(@Nullable Boolean supported) {}
}
