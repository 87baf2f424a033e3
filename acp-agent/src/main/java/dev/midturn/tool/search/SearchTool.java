package dev.midturn.tool.search;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.tool.Arguments;
import dev.midturn.tool.file.WorkspaceBoundary;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Finds the lines of the workspace's text files that match a regular expression. */
public record SearchTool(WorkspaceBoundary boundary, Duration timeLimit) implements Tool {
  private static final int MAX_MATCHES = 200;
  private static final int MAX_PATTERN_CHARS = 2000;
  private static final Spec SPEC =
      new Spec(
          "search",
          "Find lines that match a regular expression, as path:line:text. Leaves out binary files"
              + " and what git ignores.",
          """
          {"type":"object","required":["pattern"],"properties":{
           "pattern":{"type":"string","description":"Java syntax; start with (?i) to ignore case"},
           "glob":{"type":"string","description":"A file, a folder, or a glob such as *.md"}}}
          """,
          Effect.READ);

  record Args(String pattern, @Nullable String glob) {
    Args {
      if (pattern.isEmpty() || pattern.length() > MAX_PATTERN_CHARS) {
        throw new IllegalArgumentException("pattern has 1 to " + MAX_PATTERN_CHARS + " characters");
      }
    }
  }

  public SearchTool(WorkspaceBoundary boundary) {
    this(boundary, TimedScan.TIME_LIMIT);
  }

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    Args args = Arguments.read(arguments, Args.class);
    Glob glob = Glob.parse(args.glob(), boundary.root());
    Pattern pattern;
    try {
      pattern = Pattern.compile(args.pattern(), Pattern.UNICODE_CASE | Pattern.UNIX_LINES);
    } catch (PatternSyntaxException e) {
      throw new ToolException(
          "The pattern is not a regular expression: %s. Escape ( [ { and the like with a backslash."
              .formatted(e.getDescription()));
    }
    String where = args.glob() == null || args.glob().isBlank() ? "" : " in " + args.glob();
    return new Action(
        Preview.titled(
            Excerpt.abbreviate("Search for " + args.pattern() + where, 200), ToolKind.SEARCH),
        "searching",
        "",
        progress -> search(pattern, glob, abort));
  }

  private Output search(Pattern pattern, Glob glob, AbortSignal abort) throws ToolException {
    TreeSearch search = new TreeSearch(pattern, MAX_MATCHES);
    boolean finished = TimedScan.run(scan -> search.run(boundary, glob, scan), timeLimit, abort);
    Findings found = search.findings();
    List<String> lines = found.lines();
    if (!finished) {
      lines.add(
          "[The search took too long and was stopped. Narrow the glob, or simplify the pattern:"
              + " nested or leading repeats such as (a+)+ and .* are slow.]");
    } else if (found.leftOut() > 0) {
      lines.add("[There are more matches. Narrow the pattern or the glob.]");
    } else if (lines.isEmpty()) {
      lines.add("No matches.");
    }
    return new Output(String.join("\n", lines), !finished, null);
  }
}
