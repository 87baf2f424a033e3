package dev.midturn.protocol.acp;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.json.Fallback;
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
      @Nullable List<String> args,
      @SerializedName("_meta") @Nullable AuthMeta meta) {}

  record AuthMeta(@SerializedName("terminal-auth") @Nullable AuthCommand terminalAuth) {}

  record AuthCommand(String command, @Nullable List<String> args, @Nullable String label) {}

  record AuthStatus(AuthState state) {}

  enum AuthState {
    AUTHENTICATED,
    UNAUTHENTICATED,
    NOT_REQUIRED,
    @Fallback
    UNKNOWN
  }

  /** The {@code data} of the error for a protocol version that the agent does not speak. */
  record Unsupported(int requested, List<Integer> supported) {}

  record Authenticate(String methodId) {}

  record Meta(@Nullable Steering steering) {}

  /** Advertises {@code _session/steering}. */
  record Steering(@Nullable Boolean supported) {}
}
