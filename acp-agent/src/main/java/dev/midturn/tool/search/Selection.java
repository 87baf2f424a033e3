package dev.midturn.tool.search;

import static java.util.Objects.requireNonNull;

import dev.midturn.port.Excerpt;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.tool.file.Spelling;
import dev.midturn.tool.file.WorkspaceBoundary;
import dev.midturn.tool.file.WorkspacePath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files that a call's glob stands for. If it leads out of the workspace's main folder, it is
 * taken from the last folder that it spells out.
 *
 * @param boundary around the folder that {@code glob} starts at
 * @param prefix what to put before a name from there, so that other tools find the file
 * @param outside whether looking needs the user's consent
 */
record Selection(WorkspaceBoundary boundary, Glob glob, String prefix, boolean outside) {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  static Selection of(@Nullable String typed, WorkspaceBoundary boundary) throws ToolException {
    String glob = Spelling.asPath(typed == null ? "" : typed.strip(), boundary.places().userHome());
    Matcher wildcard = WILDCARD.matcher(glob);
    int literal = wildcard.find() ? glob.lastIndexOf('/', wildcard.start()) + 1 : glob.length();
    WorkspacePath start = literal == 0 ? null : locate(glob.substring(0, literal), boundary);
    if (start == null || (!start.name().startsWith("/") && !glob.contains("../"))) {
      return new Selection(boundary, Glob.parse(typed, boundary), "", false);
    } else if (!start.name().startsWith("/")) {
      return new Selection(
          boundary,
          Glob.parse("./" + start.name() + "/" + glob.substring(literal), boundary),
          "",
          false);
    }
    Path folder = start.real();
    String name = start.name();
    String rest = glob.substring(literal);
    if (!Files.exists(folder)) {
      throw new ToolException(name + " does not exist.");
    } else if (!Files.isDirectory(folder)) {
      rest = String.valueOf(folder.getFileName());
      folder = requireNonNull(folder.getParent());
      name = name.substring(0, name.lastIndexOf('/'));
    }
    WorkspaceBoundary there = boundary.movedTo(folder);
    return new Selection(
        there,
        Glob.parse("./" + rest, there),
        name.endsWith("/") ? name : name + "/",
        start.isOutside());
  }

  /** An action that asks first if the files are outside the workspace. */
  Tool.Action action(String title, String doing, Tool.Work work) {
    String shown = Excerpt.abbreviate(title, 200);
    if (!outside) {
      return new Tool.Action(Tool.Preview.titled(shown, ToolKind.SEARCH), doing, "", work);
    }
    Tool.Preview preview =
        Tool.Preview.titled(shown + ", outside the workspace in " + prefix, ToolKind.SEARCH);
    String scope = prefix + glob.asPath().substring(1).replaceFirst("^/", "");
    return new Tool.Action(preview, doing + " in " + scope, scope, work)
        .with(Tool.Trait.READS_OUTSIDE);
  }

  /**
   * Null if it is not a valid path, or tools may not use it. The walk then says what it had to
   * leave out.
   */
  private static @Nullable WorkspacePath locate(String path, WorkspaceBoundary boundary) {
    try {
      return boundary.locate(path);
    } catch (ToolException e) {
      return null;
    }
  }
}
