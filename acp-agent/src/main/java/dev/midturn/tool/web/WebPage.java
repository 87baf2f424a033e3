package dev.midturn.tool.web;

import dev.midturn.port.Excerpt;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.tool.OutputLimit;
import dev.midturn.tool.sandbox.network.Downloader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import okhttp3.MediaType;
import okhttp3.ResponseBody;
import org.jsoup.Jsoup;

/** What a URL gave, as text. {@code cuts} are sentences that say what of it is missing. */
record WebPage(String heading, boolean failed, String text, List<String> cuts) {
  private static final int MAX_URL_CHARS = 500;

  static WebPage of(Downloader.Download download, Downloader.Limits limits) throws IOException {
    MediaType type = download.type();
    boolean html = type != null && type.subtype().matches("html|xhtml\\+xml");
    String text =
        html ? readHtml(download, limits) : ResponseBody.create(download.body(), type).string();
    if (text.indexOf('\0') >= 0 || (type != null && type.subtype().equals("pdf"))) {
      throw new IOException(
          "it is not text" + (type == null ? "" : ", but " + type.type() + "/" + type.subtype()));
    }
    List<String> cuts = new ArrayList<>();
    if (download.end() == Downloader.End.TOO_LARGE) {
      cuts.add("Only its first " + limits.bytes() + " bytes were downloaded.");
    } else if (download.end() == Downloader.End.TOO_SLOW) {
      cuts.add("Its end is missing: it had not come after " + limits.time().toSeconds() + " s.");
    }
    if (text.length() > limits.bytes()) {
      text = Excerpt.start(text, limits.bytes());
      cuts.add("Its text is cut at " + limits.bytes() + " characters.");
    }
    boolean failed = download.status() >= 400;
    String heading =
        Excerpt.abbreviate(download.url().toString(), MAX_URL_CHARS)
            + (failed ? " answered with the status " + download.status() : "")
            + (html ? " (without scripts, menus and hidden parts)" : "");
    return new WebPage(heading, failed, text, cuts);
  }

  /** As much as a result holds, from the character {@code offset} on. */
  Tool.Output from(int offset) throws ToolException {
    if (offset > 0 && offset >= text.length()) {
      throw new ToolException("The page has only " + text.length() + " characters.");
    }
    int start = Excerpt.start(text, offset).length();
    String part = Excerpt.start(text.substring(start), OutputLimit.CHARS);
    int end = start + part.length();
    List<String> notes = new ArrayList<>(cuts);
    if (end < text.length()) {
      notes.add(
          "This is up to character %s of %s. For more, use the offset %1$s."
              .formatted(end, text.length()));
    } else if (text.isBlank()) {
      notes.add("The page has no text. It may need JavaScript, which is not run.");
    }
    return new Tool.Output(
        heading + "\n\n" + part + (notes.isEmpty() ? "" : "\n[" + String.join(" ", notes) + "]"),
        failed,
        null);
  }

  private static String readHtml(Downloader.Download download, Downloader.Limits limits)
      throws IOException {
    MediaType type = download.type();
    Charset charset = type == null ? null : type.charset();
    return PageText.of(
        Jsoup.parse(
            new ByteArrayInputStream(download.body().toByteArray()),
            charset == null ? null : charset.name(),
            download.url().toString()),
        limits.bytes());
  }
}
