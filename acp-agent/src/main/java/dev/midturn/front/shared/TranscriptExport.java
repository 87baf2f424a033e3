package dev.midturn.front.shared;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.midturn.history.Entry;
import dev.midturn.inbox.StoredSession;
import dev.midturn.port.Markdown;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput.ExportFormat;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.SessionHost;
import java.util.ArrayList;
import java.util.List;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

/** A session's conversation as a document to keep or to share. */
public final class TranscriptExport {
  /**
   * The policy keeps an image in a model's text from loading, and so from telling anyone of the
   * reader.
   */
  private static final String PAGE =
      """
      <!doctype html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <title>midturn session %s</title>
      <style>
      :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
      body { max-width: 50rem; margin: 2rem auto; padding: 0 1rem; }
      h2 { margin-top: 2rem; padding-top: 1rem; border-top: 1px solid #8884; font-size: 1rem; }
      pre { max-height: 24rem; padding: .75rem; overflow: auto; border-radius: 6px; background: #8882; }
      blockquote { margin: 0; padding-left: 1rem; border-left: 3px solid #4a7de0; }
      th, td { padding: .25rem .75rem; text-align: left; }
      </style>
      %s</html>
      """;

  /**
   * Each is a document of its own, so that a fence which one leaves open cannot swallow the next.
   */
  private final List<String> blocks = new ArrayList<>();

  private String speaker = "";

  private TranscriptExport() {}

  public static String of(SessionHost host, SessionId id, ExportFormat format) {
    StoredSession session = host.require(id);
    TranscriptExport export = new TranscriptExport();
    export.blocks.add("# " + literal(requireNonNullElse(session.title(), "Session " + id)));
    host.journal(id).messages(said -> export.add(said.entry()));
    return format == ExportFormat.HTML
        ? PAGE.formatted(id, export.html())
        : String.join("\n\n", export.blocks) + "\n";
  }

  private String html() {
    List<Extension> extensions = List.of(TablesExtension.create(), StrikethroughExtension.create());
    Parser parser = Parser.builder().extensions(extensions).build();
    HtmlRenderer renderer =
        HtmlRenderer.builder()
            .extensions(extensions)
            .escapeHtml(true)
            .sanitizeUrls(true)
            .softbreak("<br>\n")
            .build();
    return blocks.stream().map(parser::parse).map(renderer::render).collect(joining());
  }

  private void add(Entry entry) {
    if (entry instanceof Entry.User user) {
      addUsers(ContentBlock.display(user.content()));
    } else if (entry instanceof Entry.Shell shell) {
      addUsers(shell.typed());
      addCall(shell.result());
    } else if (entry instanceof Entry.Assistant assistant) {
      add("midturn", assistant.message().text());
    } else if (entry instanceof Entry.Fragment fragment) {
      add("midturn", fragment.message().text());
    } else if (entry instanceof Entry.Result result) {
      addCall(result);
    } else if (entry instanceof Entry.Released released) {
      addCall(released.result());
    }
  }

  private void addUsers(String text) {
    add("You", text.lines().map(line -> "> " + line).collect(joining("\n")));
  }

  private void addCall(Entry.Result result) {
    String status =
        result.job() == null ? Json.nameOf(result.status()).replace('_', ' ') : "went on as a job";
    add("midturn", "**" + literal(result.preview().title().strip()) + "** (" + status + ")");
    String output = requireNonNullElse(result.shown(), result.text());
    if (!output.isBlank()) {
      blocks.add(Markdown.fenced(output));
    }
  }

  private void add(String from, String text) {
    if (!text.isBlank()) {
      if (!from.equals(speaker)) {
        speaker = from;
        blocks.add("## " + from);
      }
      blocks.add(text);
    }
  }

  private static String literal(String text) {
    return text.replaceAll("[\\\\`*_\\[\\]<>&#~|]", "\\\\$0");
  }
}
