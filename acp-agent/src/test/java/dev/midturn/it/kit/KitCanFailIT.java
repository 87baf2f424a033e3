package dev.midturn.it.kit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.cli.KitCommand;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.kit.Rule;
import dev.midturn.it.BlackBox;
import dev.midturn.it.FaultyRelay;
import dev.midturn.it.Java;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;

/** The kit's command line, run on midturn behind a relay with a known fault. */
class KitCanFailIT extends BlackBox {
  @ParameterizedTest
  @CsvSource({
    "DROP,    D1, a steer lands after the tool result",
    "DOUBLE,  D6, input enters history once",
    "REORDER, D3, steers keep their arrival order",
    "EARLY,   A2, input survives a kill"
  })
  void eachFaultIsCaughtByItsRule(FaultyRelay.Fault fault, Rule rule, String scenario)
      throws Exception {
    Child kit = runKit(fault, rule.name());

    assertThat(kit.awaitEnd()).isEqualTo(1);
    assertThat(kit.output())
        .containsPattern(rule + " +fail +" + scenario)
        .containsPattern("fail: +" + rule)
        .contains("\"method\":\"_zcoder/input\"");
    Element suite =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(stage.workspace().resolve("out.xml").toFile())
            .getDocumentElement();
    assertThat(suite.getElementsByTagName("failure").getLength())
        .isPositive()
        .hasToString(suite.getAttribute("failures"));
  }

  @Test
  void theSameRelayWithNoFaultPasses() {
    Child kit = runKit(FaultyRelay.Fault.NONE, "D3");

    assertThat(kit.awaitEnd()).isZero();
    assertThat(kit.output()).containsPattern("pass: +D3").contains("2 passed, 0 failed");
  }

  @Test
  void aCommandThatIsNoAgentIsReported() {
    Child kit = stage.spawn(Java.command(KitCommand.class, "--", "sh", "-c", "echo broken >&2"));

    assertThat(kit.awaitEnd()).isEqualTo(2);
    assertThat(kit.errors()).contains("initialize").doesNotContain("\tat ");
  }

  private Child runKit(FaultyRelay.Fault fault, String rule) {
    List<String> command =
        new ArrayList<>(
            Java.command(
                KitCommand.class,
                "--rule",
                rule,
                "--dialect",
                "zcoder",
                "--junit",
                "out.xml",
                "--env",
                "MIDTURN_BASE_URL={modelUrl}",
                "--"));
    command.addAll(
        FaultyRelay.command(fault, Midturn.command("acp", "--model", "openai/scripted")));
    return stage.spawn(command);
  }
}
