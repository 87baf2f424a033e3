package dev.midturn.tool.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.tool.sandbox.network.Downloader;
import java.io.IOException;
import java.time.Duration;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okio.ByteString;
import org.junit.jupiter.api.Test;

class WebPageTest {
  @Test
  void aPageKeepsItsStructureAndLosesWhatNobodyReads() throws IOException {
    String html =
        """
        <title>Guide</title><style>p {}</style><nav><a href=/>Home</a></nav>
        <h2>Set   up</h2><script>run()</script><p hidden>unseen
        <p>Call <code>f(a &lt; b)</code>, as <a href=../api>the API</a> and <a href=#x>this</a> say.
        <ul><li><p>one<ul><li>inner</ul><li>two</ul>
        <pre><code>if (a) {
          b();
        }</code></pre>
        <table><tr><th>key<th>value<tr><td><div>a</div><td>1</table>
        """;

    assertThat(page("text/html", html).text())
        .isEqualTo(
            """
            Title: Guide

            ## Set up

            Call `f(a < b)`, as [the API](https://a.example/api) and this say.

            - one
              - inner
            - two

            ```
            if (a) {
              b();
            }
            ```

            | key | value
            | a | 1""");
  }

  @Test
  void iconsAndPickersAreLeftOutAndALinkStaysOnOneLine() throws IOException {
    String html =
        """
        <div role=navigation><a href=/>Home</a></div><a href=/search><svg></svg></a>
        <select><option>Albania<option>Algeria</select>
        <a href=/post> <div>A post</div><div>of today</div> </a>and more
        """;

    assertThat(page("text/html", html).text())
        .isEqualTo("[A post of today](https://a.example/post) and more");
  }

  @Test
  void theEncodingComesFromTheHeaderOrFromThePage() throws IOException {
    assertThat(page("text/plain; charset=iso-8859-1", "<b>é</b>").text()).isEqualTo("<b>é</b>");
    assertThat(page("text/html", "<meta charset=iso-8859-1>é").text()).isEqualTo("é");
  }

  @Test
  void whatIsNotTextIsRefusedByItsType() {
    assertThatThrownBy(() -> page("image/png", "PNG\0")).hasMessageContaining("but image/png");
  }

  @Test
  void linksCannotBlowTheTextUp() throws IOException {
    String base = "<base href=https://a.example/" + "x".repeat(20_000) + "/>";

    WebPage page = page("text/html", base + "<a href=a>a</a>".repeat(5_000));

    assertThat(page.text()).hasSize(100_000);
    assertThat(page.cuts()).containsExactly("Its text is cut at 100000 characters.");
  }

  @Test
  void aPageWithNoTextSaysSo() throws Exception {
    assertThat(page("text/html", "<script>draw()</script>").from(0).text()).contains("JavaScript");
  }

  private static WebPage page(String type, String body) throws IOException {
    return WebPage.of(
        new Downloader.Download(
            HttpUrl.get("https://a.example/docs/guide"),
            200,
            MediaType.get(type),
            ByteString.encodeString(body, ISO_8859_1),
            Downloader.End.COMPLETE),
        new Downloader.Limits(100_000, Duration.ofSeconds(1)));
  }
}
