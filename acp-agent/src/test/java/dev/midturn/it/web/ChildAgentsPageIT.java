package dev.midturn.it.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import dev.midturn.conformance.model.Agents;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.front.terminal.screen.Screen;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@EnabledIfSystemProperty(named = "midturn.node", matches = ".+")
class ChildAgentsPageIT extends InBrowser {
  private static final String ROOT = "Port the client";
  private static final String PARSER = "Port the parser";
  private static final String TESTS = "Find the <b>flaky</b> tests";

  @Test
  void theTreeIsWatchedAnsweredSteeredAndStopped() {
    configure("input-price = 2000\noutput-price = 2000\n");
    Agents agents = new Agents(model);
    Tab tab = open(Screen.PHONE, WebServer.start(stage).link());
    tab.startSession();
    tab.send(ROOT, "Send");
    agents.delegate(agents.next(ROOT), PARSER);
    agents.delegate(agents.next(PARSER), TESTS);

    agents.next(TESTS).stream("I will run them.").run("echo ran > ran");
    tab.shows("Agent “" + TESTS + "”: echo ran > ran");
    tab.button("Allow").click();
    Exchange working = agents.next(TESTS);
    Assertions.assertThat(stage.read("ran")).isEqualTo("ran\n");
    tab.shows("2 at work");
    tab.shows("$0.03");
    tab.audit("agents");

    tab.page().reload();
    tab.page().locator(".child.nested > .quiet").click();
    assertThat(tab.region("Its transcript")).containsText("I will run them.");
    tab.page().getByLabel("Steer this agent").fill("Only the slow ones");
    tab.page().getByRole(AriaRole.DIALOG).getByText("Steer").click();
    tab.shows("Stored · not read yet");
    tab.audit("agent");
    working.say("ok");
    Exchange steered = agents.next(TESTS);
    Assertions.assertThat(steered.request().last().text()).isEqualTo("Only the slow ones");

    tab.button("Close").click();
    tab.button("Stop " + PARSER).click();
    steered.awaitHangUp();
    agents.next(ROOT).say("Both were stopped.");
    tab.shows("all have ended");
  }
}
