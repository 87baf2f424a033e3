package dev.midturn.tool.search;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Arguments;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.tool.file.WorkspaceBoundary;
import dev.midturn.tool.file.WorkspacePath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Finds the lines of the workspace's text files that match a regular expression. */
public record SearchTool(WorkspaceBoundary boundary, Duration timeLimit) implements Tool {
  private static final int MAX_MATCHES = 200;
  private static final int MAX_CONTEXT_LINES = 20;
  private static final int MAX_PATTERN_CHARS = 2000;
  private static final Spec SPEC =
      new Spec(
          "search",
          "Find up to 200 lines that match a regular expression, as path:line:text. Leaves out binary files"
              + " and what git ignores, unless the glob names them.",
          """
          {"type":"object","required":["pattern"],"properties":{
           "pattern":{"type":"string","description":"Java syntax; start with (?i) to ignore case"},
           "glob":{"type":"string","description":"A file, a folder, or a glob such as *.md"},
           "context":{"type":"integer","description":"Lines to show around each match, as path-line-text; up to 20"}}}
          """,
          Effect.READ);

  record Args(String pattern, @Nullable String glob, @Nullable Integer context) {
    Args {
      if (context != null && (context < 0 || context > MAX_CONTEXT_LINES)) {
        throw new IllegalArgumentException("context must be from 0 to " + MAX_CONTEXT_LINES);
      }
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
    Selection files = Selection.of(args.glob(), boundary);
    Query query;
    try {
      query = Query.of(args.pattern(), requireNonNullElse(args.context(), 0));
    } catch (PatternSyntaxException e) {
      throw new ToolException(
          "The pattern is not a regular expression: %s. Escape ( [ { and the like with a backslash."
              .formatted(e.getDescription()));
    }
    String where = args.glob() == null || args.glob().isBlank() ? "" : " in " + args.glob();
    WorkspacePath secret = secretNamedBy(files);
    if (secret == null) {
      return files.action(
          "Search for " + args.pattern() + where,
          "searching",
          context -> search(query, files, null, abort));
    }
    String name = files.prefix() + secret.name();
    return new Action(
            Preview.titled(
                "Search %s, which may hold secrets, for %s"
                    .formatted(name, Excerpt.abbreviate(args.pattern(), 200)),
                ToolKind.SEARCH),
            "searching " + name,
            secret.real().toString(),
            context -> search(query, files, secret.real(), abort))
        .with(Trait.EXPOSES_SECRETS);
  }

  private @Nullable WorkspacePath secretNamedBy(Selection files) throws ToolException {
    WorkspacePath named = files.boundary().resolve(files.glob().asPath());
    return Files.isRegularFile(named.real()) && boundary.secrets().includes(named) ? named : null;
  }

  private Output search(Query query, Selection files, @Nullable Path consented, AbortSignal abort)
      throws ToolException {
    Omissions omissions = new Omissions();
    FileTree tree = new FileTree(files, omissions);
    TreeSearch search =
        new TreeSearch(
            query,
            boundary.secrets(),
            consented,
            omissions,
            MAX_MATCHES * (1 + 2 * query.context()));
    boolean finished = TimedScan.run(scan -> search.run(tree, scan), timeLimit, abort);
    Findings found = search.findings();
    List<String> lines = found.lines();
    List<String> notes = omissions.notes(lines.isEmpty());
    if (!finished) {
      lines.add(
          "[The search took too long and was stopped. Narrow the glob, or simplify the pattern:"
              + " nested or leading repeats such as (a+)+ and .* are slow.]");
    } else if (found.leftOut() > 0) {
      lines.add("[There are more matches. Narrow the pattern or the glob.]");
    } else if (lines.isEmpty()) {
      lines.add(
          !search.sawAnyFile()
              ? "No matches: there was no file to search."
              : notes.isEmpty() ? "No matches." : "No matches in what was searched.");
    }
    lines.addAll(notes);
    return new Output(String.join("\n", lines), !finished, null);
  }
}
