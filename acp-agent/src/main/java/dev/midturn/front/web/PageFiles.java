package dev.midturn.front.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.front.shared.Sha256;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import okio.ByteString;

/**
 * The page's files and its libraries' WebJars. They are read as resources, because in a package
 * they are part of the Java runtime's image, which is no jar and no folder.
 */
final class PageFiles {
  private static final String INDEX = "page/index.html";
  private static final Pattern OWN =
      Pattern.compile("/page(/[a-z-]+)+\\.(js|css|svg)|/worker\\.js");
  private static final Pattern IMPORT_MAP =
      Pattern.compile("<script type=\"importmap\">([^<]*)</script>");

  private static final String WEBJARS = "/META-INF/resources/webjars/";
  static final Map<String, String> LIBRARIES =
      Map.of(
          "/lib/preact.js", WEBJARS + "preact/10.28.0/dist/preact.module.js",
          "/lib/hooks.js", WEBJARS + "preact/10.28.0/hooks/dist/hooks.module.js",
          "/lib/marked.js", WEBJARS + "marked/18.1.3/lib/marked.esm.js",
          "/lib/purify.js", WEBJARS + "dompurify/3.3.3/dist/purify.es.mjs",
          "/lib/highlight.js", WEBJARS + "highlightjs/11.11.1/highlight.min.js");

  private PageFiles() {}

  static boolean has(String path) {
    return resourceAt(path).isPresent();
  }

  static void send(Context ctx) {
    String resource = resourceAt(ctx.path()).orElseThrow(NotFoundResponse::new);
    String text = read(resource);
    if (resource.equals(INDEX)) {
      ctx.header("Content-Security-Policy", policy(text));
    }
    ContentType type =
        switch (resource.substring(resource.lastIndexOf('.') + 1)) {
          case "html" -> ContentType.TEXT_HTML;
          case "css" -> ContentType.TEXT_CSS;
          case "svg" -> ContentType.IMAGE_SVG;
          default -> ContentType.TEXT_JS;
        };
    ctx.header("Cache-Control", "no-cache")
        .header("ETag", '"' + Sha256.hex(text) + '"')
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "no-referrer")
        .header("Cross-Origin-Resource-Policy", "same-origin")
        .contentType(type.getMimeType() + "; charset=utf-8")
        .result(text.getBytes(UTF_8));
  }

  /** The worker lies at the root, because it can only reach the pages beneath it. */
  private static Optional<String> resourceAt(String path) {
    if (path.equals("/")) {
      return Optional.of(INDEX);
    } else if (OWN.matcher(path).matches()) {
      return Optional.of("page" + path.replaceFirst("^/page", ""));
    }
    return Optional.ofNullable(LIBRARIES.get(path));
  }

  /** Nothing loads from elsewhere, and only what DOMPurify has cleaned can become markup. */
  private static String policy(String index) {
    String importMap = IMPORT_MAP.matcher(index).results().findFirst().orElseThrow().group(1);
    return String.join(
        "; ",
        "default-src 'none'",
        "script-src 'self' 'sha256-%s'"
            .formatted(ByteString.encodeUtf8(importMap).sha256().base64()),
        "style-src 'self'",
        "img-src 'self' data:",
        "connect-src 'self'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
        "require-trusted-types-for 'script'",
        "trusted-types dompurify worker");
  }

  private static String read(String resource) {
    try (InputStream in = PageFiles.class.getResourceAsStream(resource)) {
      if (in == null) {
        throw new NotFoundResponse();
      }
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
