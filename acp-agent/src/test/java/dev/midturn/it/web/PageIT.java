package dev.midturn.it.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.network.CuttingProxy;
import dev.midturn.conformance.support.Node;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A task from its prompt to its answer, on the page. */
@EnabledIfSystemProperty(named = "midturn.node", matches = ".+")
class PageIT extends InBrowser {
  private static final String ANSWER =
      """
      ## Fixed

      The delay **doubled without a limit**, so the eighth try waited for over two minutes. It now stops at `MAX_DELAY`:

      ```java
      Duration delay(int attempt) {
        return min(BASE.multipliedBy(1L << attempt), MAX_DELAY); // At most 30 s.
      }
      ```

      | attempt | before | after |
      |---|--:|--:|
      | 8 | 128 s | 30 s |

      - [x] The tests pass
      - [ ] Nothing is pushed
      """;

  @ParameterizedTest
  @EnumSource
  void aTaskIsWatchedAnsweredSteeredAndQueuedFor(Screen screen) {
    stage.write(
        "Retry.java",
        "Duration delay(int attempt) {\n  return BASE.multipliedBy(1L << attempt);\n}\n");
    Gate tests = stage.gate();
    stage.write("test.sh", "echo 'RetryTest: 12 passed'\n" + tests.command());
    Tab tab = open(screen, WebServer.start(stage).link());
    tab.shows("No sessions yet");
    assertThat(tab.page().url()).doesNotContain("pair");
    tab.audit("empty");
    tab.startSession();

    tab.send("Fix the retry test, then push", "Send");
    model.next().think("The delay has no limit.").stream(
            "The test waits too long. I will look at the back-off first.")
        .call(
            plan("in_progress"),
            ToolUse.of("read_file", "path", "Retry.java"),
            ToolUse.of(
                "edit_file",
                "path",
                "Retry.java",
                "old_text",
                "BASE.multipliedBy(1L << attempt)",
                "new_text",
                "min(BASE.multipliedBy(1L << attempt), MAX_DELAY)"));
    assertThat(tab.region("Allow this?")).containsText("+  return min(BASE");
    assertThat(tab.page()).hasTitle(Pattern.compile("^\\(1\\) Fix the retry test"));
    assertThat(tab.button("Allow")).isEnabled();
    tab.audit("question");
    tab.page().reload();
    tab.button("Allow").click();

    model
        .next()
        .call(
            ToolUse.of("run_command", "command", "sh test.sh"),
            ToolUse.of("run_command", "command", "git push origin main"));
    tab.button("Allow").click();
    tab.shows("RetryTest: 12 passed");
    tab.send("Then update the changelog", "Follow up");
    tab.send("Forget this", "Follow up");
    tab.send("Then sum it up", "Follow up");
    tab.send("Do not push, I want to review it", "Steer");
    queued(tab, "Forget this", "Drop").click();
    assertThat(tab.region("Queue")).not().containsText("Forget this");
    queued(tab, "Then update", "Edit").click();
    tab.page().getByLabel("New text").fill("Then update the docs");
    tab.button("Save").click();
    queued(tab, "Then sum it up", "Move up").click();
    assertThat(tab.region("Queue").getByRole(AriaRole.LISTITEM))
        .hasText(
            new String[] {
              "Do not push, I want to review itStored · lands before the next change",
              "Then sum it upStored · lands after this task",
              "Then update the docsStored · lands after this task"
            });
    tab.audit("queue");

    tests.open();
    Exchange steered = model.next();
    assertThat(tab.transcript())
        .containsText(Pattern.compile("git push origin mainHeld.*review itDelivered"));
    steered.stream("Understood: nothing is pushed.");
    tab.shows("nothing is pushed.");
    tab.audit("held");
    steered.call(plan("completed"));
    model.next().say("");
    model.next().say(ANSWER);
    assertThat(tab.transcript().locator(".code .hljs-keyword")).hasText("return");
    assertThat(
            model
                .next()
                .request()
                .delivered("Forget this", "Then sum it up", "Then update the docs"))
        .containsExactly("Then sum it up", "Then update the docs");
    tab.send("One more thing", "Follow up");
    tab.shows("Stored");
    tab.button("Stop").click();
    tab.shows("parked until you resume");
    tab.audit("answer");
    tab.button("Resume").click();
    assertThat(model.next().request().last().text()).isEqualTo("One more thing");
    assertThat(stage.read("Retry.java")).contains("MAX_DELAY");
  }

  @Test
  void theComposerWorksByKeyboardAndKeepsItsDraft() {
    Tab tab = open(Screen.DESKTOP, WebServer.start(stage).link());
    tab.button("Start a session").press("Enter");
    tab.page().getByRole(AriaRole.DIALOG).waitFor();
    tab.audit("new");
    tab.page().keyboard().press("Tab");
    tab.page().keyboard().press("Enter");
    tab.shows("What shall it work on?");
    tab.page().keyboard().type("/sta");
    tab.shows("Show the model");
    tab.audit("commands");
    tab.page().keyboard().press("Tab");
    assertThat(tab.composer()).hasValue("/status ");
    tab.page().keyboard().press("Enter");
    assertThat(tab.transcript()).containsText("openai/scripted");

    tab.page().keyboard().type("Look at this");
    Locator picker = tab.page().locator("input[type=file]");
    picker.setInputFiles(new FilePayload("notes.png", "image/png", new byte[] {1}));
    tab.shows("notes.png is no image");
    picker.setInputFiles(new FilePayload("shot.png", "image/png", tab.page().screenshot()));
    tab.button("Remove the image").waitFor();
    tab.page().reload();
    assertThat(tab.composer()).hasValue("Look at this");
    tab.button("Settings: openai/scripted").click();
    tab.page().getByLabel("Approval").selectOption("all");
    tab.audit("settings");
    tab.page().keyboard().press("Escape");
    tab.composer().press("Enter");

    Exchange first = model.next();
    assertThat(first.request().body().toString()).contains("Look at this", "data:image/jpeg");
    Gate command = stage.gate();
    first.run(command.command());
    command.awaitEntered();
    tab.shows("Running");
    tab.composer().fill("Leave that");
    tab.composer().press("Control+Enter");
    assertThat(model.next().request().allText()).contains("Leave that");
    tab.page().getByText("1 job").click();
    tab.audit("job");
    tab.button("Stop this job").click();
    command.awaitKilled();
    assertThat(tab.page().getByText("1 job")).isHidden();
  }

  @Test
  void markupFromAModelAToolOrAFileStaysTextAndLoadsNothing() {
    try (CuttingProxy elsewhere = new CuttingProxy(1)) {
      String url = "http://127.0.0.1:" + elsewhere.port();
      String markup =
          "<img src="
              + url
              + " onerror=window.ran=1><script>window.ran=1</script><b id=injected>x</b>";
      String name = "<img src=x onerror=window.ran=1>.txt";
      stage.write("evil.txt", markup);
      Tab tab = open(Screen.PHONE, WebServer.start(stage).link());
      tab.startSession();
      tab.send(markup, "Send");
      model.next().think(markup).stream(
              """
              %1$s

              <pre>%1$s</pre> ![secret](%2$s/a.png) [run](javascript:window.ran=1) [near](/web/hello) [`%1$s`](%2$s "\\" onfocus=\\"window.ran=1")

              | %1$s |
              |---|
              | %1$s |

              ```html"><b id=injected>
              %1$s
              ```
              ```html
              %1$s
              ```
              """
                  .formatted(markup, url))
          .call(
              ToolUse.of(
                  "update_plan",
                  "entries",
                  List.of(Node.object("content", markup, "status", "in_progress"))),
              ToolUse.of("read_file", "path", "evil.txt"),
              ToolUse.of("write_file", "path", name, "content", markup),
              ToolUse.of(
                  "run_command",
                  "command",
                  "cat evil.txt; echo '```'; cat evil.txt; false # \u202e" + markup));
      assertThat(tab.region("Allow this?")).containsText("+" + markup);
      tab.button("Allow").click();
      assertThat(tab.region("Allow this?")).containsText("‹U+202E›" + markup);
      tab.button("Allow").click();
      Exchange second = model.next();
      tab.send(markup, "Follow up");
      assertThat(tab.region("Queue")).containsText(markup);
      second.fail(400, markup);
      assertThat(tab.transcript().locator(".error")).containsText("<script>");
      tab.page()
          .evaluate(
              "() => document.querySelectorAll('.tool-head[aria-expanded=false], summary').forEach(it => it.click())");
      tab.audit("markup");

      assertThat(tab.transcript().locator(".agent")).containsText(markup);
      assertThat(tab.page().locator("#app").locator("img, script, #injected, [onerror], [onfocus]"))
          .hasCount(0);
      assertThat(
              (List<?>)
                  tab.transcript()
                      .locator("a[href]")
                      .evaluateAll("links => links.map(it => it.getAttribute('href'))"))
          .isNotEmpty()
          .allMatch(href -> href.toString().startsWith(url));
      assertThat(tab.page().evaluate("() => window.ran")).isNull();
      assertThat(elsewhere.requests.all()).isEmpty();
    }
  }

  @Test
  void aLongSessionOpensAtItsEndAndKeepsItsPlaceWhenMoreIsShown() {
    stage.write("note", "one line\n");
    AcpSession session = session("--context-window", "100000000");
    Call turn = session.prompt("read");
    int steps = Integer.getInteger("midturn.messages", 1_000) / 100;
    for (int step = 0; step < steps; step++) {
      model.next().stream("Step " + step + " of many.")
          .call(
              Collections.nCopies(99, ToolUse.of("read_file", "path", "note"))
                  .toArray(ToolUse[]::new));
    }
    model.next().say("The end.");
    turn.result();
    stage.crash();

    Tab tab = open(Screen.DESKTOP, WebServer.start(stage).link());
    Locator entry = tab.page().getByRole(AriaRole.LINK);
    entry.waitFor();
    long start = System.nanoTime();
    entry.click();
    assertThat(tab.transcript().getByText("The end.")).isInViewport();
    System.out.printf(
        "%d messages opened in %d ms%n", steps * 100, (System.nanoTime() - start) / 1_000_000);
    assertThat(tab.transcript().locator(".tool").count()).isBetween(100, 200);

    tab.button("Show earlier messages").click();
    assertThat(tab.transcript()).containsText("Step " + (steps - 3) + " of");
    assertThat(tab.transcript().getByText("Step " + (steps - 2) + " of")).isInViewport();
    tab.button("Go to the end").click();
    assertThat(tab.transcript().getByText("The end.")).isInViewport();
  }

  private static Locator queued(Tab tab, String text, String action) {
    return tab.region("Queue")
        .getByRole(AriaRole.LISTITEM)
        .filter(new Locator.FilterOptions().setHasText(text))
        .getByLabel(action);
  }

  private static ToolUse plan(String status) {
    return ToolUse.of(
        "update_plan",
        "entries",
        List.of(
            Node.object("content", "Find the cause", "status", "completed"),
            Node.object("content", "Limit the delay and run the tests", "status", status)));
  }
}
