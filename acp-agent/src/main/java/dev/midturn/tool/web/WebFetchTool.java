package dev.midturn.tool.web;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Arguments;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Markdown;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.tool.sandbox.network.Downloader;
import dev.midturn.tool.sandbox.network.HostPermissions;
import dev.midturn.tool.sandbox.network.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Reads a web page as text, from the hosts that commands may reach. */
public final class WebFetchTool implements Tool {
  private static final int MAX_BYTES = 5 << 20;
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int MAX_URL_CHARS = 4000;
  private static final int MAX_TITLE_CHARS = 200;
  private static final Spec SPEC =
      new Spec(
          "web_fetch",
          "Read a web page as text. A long one comes in parts.",
          """
          {"type":"object","required":["url"],"properties":{
           "url":{"type":"string"},
           "offset":{"type":"integer","description":"From this character on"}}}
          """,
          Effect.READ);

  record Args(String url, @Nullable Integer offset) {
    Args {
      if (url.length() > MAX_URL_CHARS) {
        throw new IllegalArgumentException("url has at most " + MAX_URL_CHARS + " characters");
      } else if (offset != null && offset < 0) {
        throw new IllegalArgumentException("offset must be 0 or more");
      }
    }
  }

  private record Fetched(HttpUrl url, WebPage page) {}

  private final HostPermissions hosts;

  /** The later parts of a page come from the same download, so that they fit together. */
  private volatile @Nullable Fetched last;

  public WebFetchTool(HostPermissions hosts) {
    this.hosts = hosts;
  }

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    Args args = Arguments.read(arguments, Args.class);
    HttpUrl url = HttpUrl.parse(args.url());
    if (url == null) {
      throw new ToolException("url must be a whole address that starts with https:// or http://.");
    }
    String title = "Fetch " + Excerpt.abbreviate(url.toString(), MAX_TITLE_CHARS);
    Work work = new Fetch(url, requireNonNullElse(args.offset(), 0));
    return new Action(Preview.titled(title, ToolKind.FETCH), "this address", url.toString(), work)
        .with(Trait.CONNECTS);
  }

  /** One call. It asks about its host in the set-up, so that a steer can still hold it. */
  private final class Fetch implements Work {
    private final HttpUrl url;
    private final int offset;

    Fetch(HttpUrl url, int offset) {
      this.url = url;
      this.offset = offset;
    }

    @Override
    public void setUp(Context context) {
      try {
        downloader(context).askAhead(url);
      } catch (Refusal | IOException e) {
        // The work meets the same refusal with no second question, and reports it.
      }
    }

    @Override
    public Output run(Context context) throws ToolException {
      Fetched known = last;
      if (offset == 0 || known == null || !known.url().equals(url)) {
        known = new Fetched(url, download(context));
        last = known;
      }
      return known.page().from(offset);
    }

    private WebPage download(Context context) throws ToolException {
      Downloader.Limits limits = new Downloader.Limits(MAX_BYTES, TIMEOUT);
      try {
        return WebPage.of(downloader(context).get(url, limits), limits);
      } catch (Refusal | IOException e) {
        throw new ToolException("The page could not be read: " + e.getMessage() + ".");
      }
    }

    /** A question shows the whole address, since that is what would be sent. */
    private Downloader downloader(Context context) {
      return hosts.downloader(
          context, List.of(ToolCallContent.text(Markdown.fenced("To fetch " + url))));
    }
  }
}
