package dev.midturn.tool.file;

import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.Location;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place that a call names, which need not exist.
 *
 * @param real with every link resolved
 * @param shown under the root as the editor spells it
 * @param name relative to the workspace's main folder if it is in there, and otherwise absolute
 * @param asked as the call named it, with no link resolved
 */
public record WorkspacePath(Path real, Path shown, String name, Path asked, Zone zone) {
  /** Where it lies. */
  public enum Zone {
    WORKSPACE,
    /** In the sandbox's temporary folder. */
    TEMP,
    /** Outside the workspace, but part of a skill, and so free to read. */
    SKILL,
    OUTSIDE
  }

  public boolean isOutside() {
    return zone == Zone.OUTSIDE;
  }

  List<Location> at(@Nullable Integer line) {
    return List.of(new Location(shown.toString(), line));
  }

  ToolException failure(String verb, IOException e) {
    if (e instanceof NoSuchFileException && verb.equals("read")) {
      return new ToolException(name + " does not exist.");
    }
    String reason = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
    return new ToolException("Cannot " + verb + " " + name + ": " + reason);
  }
}
