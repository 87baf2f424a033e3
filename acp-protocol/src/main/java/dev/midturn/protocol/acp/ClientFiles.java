package dev.midturn.protocol.acp;

import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Empty;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;

/** The editor's view of files, unsaved buffers included, if its capabilities offer it. */
public interface ClientFiles {
  @JsonRequest("fs/read_text_file")
  CompletableFuture<Text> read(Read request);

  @JsonRequest("fs/write_text_file")
  CompletableFuture<Empty> write(Write request);

  record Read(SessionId sessionId, String path) {}

  record Text(String content) {}

  record Write(SessionId sessionId, String path, String content) {}
}
