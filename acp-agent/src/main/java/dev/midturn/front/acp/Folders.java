package dev.midturn.front.acp;

import dev.midturn.protocol.rpc.RpcException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Reads the folders that requests name. */
final class Folders {
  private Folders() {}

  static Path absolute(String path, String parameter) {
    try {
      Path folder = Path.of(path);
      if (folder.isAbsolute()) {
        return folder;
      }
    } catch (InvalidPathException e) {
      throw RpcException.invalidParams("params." + parameter + " is not a path: " + e.getReason());
    }
    throw RpcException.invalidParams("params." + parameter + " must be an absolute path");
  }
}
