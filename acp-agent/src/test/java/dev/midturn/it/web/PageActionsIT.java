package dev.midturn.it.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.StoreFile;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Wait;
import dev.midturn.front.terminal.screen.Screen;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** What is done with a session as a whole, on the page. */
@EnabledIfSystemProperty(named = "midturn.node", matches = ".+")
class PageActionsIT extends InBrowser {
  @Test
  void aTurnIsReadUndoneCopiedExportedForkedAndFound() throws IOException {
    stage.write("Retry.java", "/* The delay\n   in seconds. */\nint delay = 10;\n");
    Tab tab = open(Screen.DESKTOP, WebServer.start(stage, "--approve", "all").link());
    tab.page().context().grantPermissions(List.of("clipboard-read", "clipboard-write"));
    tab.startSession();
    tab.send("Hello\n" + "a line of a log\n".repeat(30) + "Bye", "Send");
    model
        .next()
        .call(
            ToolUse.of(
                "ask_user", "question", "Which animal?", "choices", List.of("Horse", "Zebra")));
    tab.button("Zebra").click();
    model.next().say("A **Zebra** it is.");
    assertThat(tab.transcript())
        .containsText(
            Pattern.compile("Show all 32 lines.*Which animal.*Zebra.*it is", Pattern.DOTALL));
    awaitIdle(tab);
    tab.send("Wait longer", "Send");
    model
        .next()
        .call(
            ToolUse.of("edit_file", "path", "Retry.java", "old_text", "10", "new_text", "30"),
            ToolUse.of("run_command", "command", "echo built > out.txt"));
    model.next().say("Done.");
    tab.shows("Done.");
    awaitIdle(tab);

    tab.send("/diff turn", "Send");
    Locator dialog = tab.page().getByRole(AriaRole.DIALOG);
    assertThat(dialog)
        .containsText(
            Pattern.compile("Turn 2 of 2.*Retry.java.*out.txt.*\\+built", Pattern.DOTALL));
    assertThat(dialog.locator("mark")).hasText(new String[] {"10", "30"});
    assertThat(dialog.locator(".hljs-comment").last()).containsText("in seconds");
    tab.audit("changes");
    tab.button("The turn before").click();
    tab.shows("No file was changed");
    tab.button("Close").click();

    tab.send("/undo", "Send");
    assertThat(dialog)
        .containsText(Pattern.compile("commands ran.*out.txt.*file tools.*Retry.java"));
    tab.audit("undo");
    dialog.getByText("Only the file tools' edits").click();
    assertThat(tab.composer()).hasValue("Wait longer");
    assertThat(tab.transcript()).not().containsText("Done.");
    Assertions.assertThat(stage.read("Retry.java") + stage.read("out.txt"))
        .contains("= 10", "built");

    tab.send("/copy", "Send");
    tab.shows("in the clipboard");
    Assertions.assertThat(tab.page().evaluate("navigator.clipboard.readText()"))
        .isEqualTo("A **Zebra** it is.");
    tab.button("Session actions").click();
    tab.audit("menu");
    tab.page().getByLabel("Title", new Page.GetByLabelOptions().setExact(true)).fill("Animals");
    tab.button("Rename").click();
    assertThat(tab.page().locator("h1")).hasText("Animals");
    Download file = tab.page().waitForDownload(() -> tab.send("/export", "Send"));
    Assertions.assertThat(Files.readString(file.path())).startsWith("# Animals");

    tab.send("/fork", "Send");
    assertThat(tab.page().locator("h1")).hasText("Fork of Animals");
    tab.shows("it is.");
    tab.send("/clear", "Send");
    tab.shows("What shall it work on?");
    tab.page().getByRole(AriaRole.SEARCHBOX).fill("** it IS");
    assertThat(tab.page().getByRole(AriaRole.NAVIGATION).getByRole(AriaRole.LISTITEM))
        .containsText(new String[] {"Zebra", "Zebra"});
    tab.audit("search");
  }

  @Test
  void enterKeepsToTheSteerTimingAndAnEditorTakesAnIdleSessionOver() {
    Tab tab = open(Screen.DESKTOP, WebServer.start(stage, "--steer-timing", "after-batch").link());
    tab.startSession();
    String id = tab.page().url().replaceFirst(".*session=", "");
    tab.send("Start", "Send");
    Exchange first = model.next().stream("Working on it");
    tab.send("And this", "Steer");
    tab.shows("lands after this step");
    AcpClient client = agent();
    assertThatThrownBy(() -> client.load(id))
        .hasMessageContaining("lets go once no turn or job runs");
    first.say(".");
    model.next().say("Both are done.");
    tab.shows("Both are done.");
    awaitIdle(tab);

    AcpSession editor = client.load(id);
    // The page says nothing if it has joined before the editor had the session.
    Wait.until(
        "the page to join",
        () -> StoreFile.of(stage).run("SELECT count(*) FROM guest").equals("1"));
    tab.send("From the page", "Send");
    model.next().say("In the editor's process.");

    editor.awaitUpdate("agent_message_chunk", "editor's process");
    tab.shows("In the editor's process.");
    awaitIdle(tab);
    editor.call("_midturn/session/rewind").result();
    assertThat(tab.transcript()).not().containsText("In the editor's process.");
  }

  private static void awaitIdle(Tab tab) {
    assertThat(tab.button("Stop")).isHidden();
  }
}
