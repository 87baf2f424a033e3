package dev.midturn.front.acp;

import dev.midturn.port.Workspace;
import dev.midturn.protocol.acp.ClientCapabilities;
import dev.midturn.protocol.acp.ClientFiles;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Connection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The client of a connection: what it has said about itself, and the calls it takes. */
public final class Peer {
  private final Connection connection;
  private final Map<Class<?>, Object> proxies = new ConcurrentHashMap<>();
  private volatile ClientCapabilities capabilities = ClientCapabilities.NONE;
  private volatile boolean zed;

  Peer(Connection connection) {
    this.connection = connection;
  }

  public void introduce(ClientCapabilities offered, @Nullable String name) {
    capabilities = offered;
    zed = "zed".equalsIgnoreCase(name);
  }

  public ClientCapabilities capabilities() {
    return capabilities;
  }

  /** Zed draws a user message as part of the one before it, unless it starts with a blank line. */
  public boolean gluesUserMessages() {
    return zed;
  }

  /** Zed cannot unfold a row of kind "execute" unless its own terminal ran the command. */
  public boolean hidesCommandOutput() {
    return zed;
  }

  /** Zed drops the commands that come right after a load, before its view listens for them. */
  public boolean missesEarlyCommands() {
    return zed;
  }

  /** The client as one of its interfaces. */
  public <T> T as(Class<T> api) {
    return api.cast(proxies.computeIfAbsent(api, connection::peer));
  }

  /** The folder with this client's buffers. {@code session} is asked only when they are used. */
  public Workspace workspace(Path root, List<McpServer> mcpServers, Supplier<SessionId> session) {
    Workspace.BufferReader reader =
        file ->
            as(ClientFiles.class)
                .read(new ClientFiles.Read(session.get(), file.toString()))
                .thenApply(ClientFiles.Text::content);
    Workspace.BufferWriter writer =
        (file, content) ->
            as(ClientFiles.class)
                .write(new ClientFiles.Write(session.get(), file.toString(), content));
    return new Workspace(
        root,
        mcpServers,
        capabilities.readsFiles() ? reader : null,
        capabilities.writesFiles() ? writer : null);
  }
}
