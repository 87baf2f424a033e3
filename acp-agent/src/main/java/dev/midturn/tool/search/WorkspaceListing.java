package dev.midturn.tool.search;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.ToolException;
import dev.midturn.tool.file.WorkspaceBoundary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The names of a workspace's files, as {@code list_files} finds them, for a person to choose from.
 */
public final class WorkspaceListing {
  private WorkspaceListing() {}

  /** The shallowest {@code limit}, or as many as are found in the time that a listing gets. */
  public static List<String> of(WorkspaceBoundary boundary, int limit) throws ToolException {
    List<String> names = Collections.synchronizedList(new ArrayList<>());
    FileTree tree = new FileTree(Selection.of(null, boundary), new Omissions());
    var unused =
        TimedScan.run(
            scan -> tree.walk(scan, file -> names.add(file.name()) && names.size() < limit),
            TimedScan.TIME_LIMIT,
            new AbortSignal());
    return List.copyOf(names);
  }
}
