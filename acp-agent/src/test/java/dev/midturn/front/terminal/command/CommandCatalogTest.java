package dev.midturn.front.terminal.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.front.terminal.agent.SessionFacts;
import dev.midturn.front.terminal.editor.SlashWord;
import dev.midturn.front.terminal.overlay.Picker;
import dev.midturn.protocol.acp.SessionUpdate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandCatalogTest {
  private final SessionFacts facts = new SessionFacts();
  private final CommandCatalog catalog = new CommandCatalog(facts);

  CommandCatalogTest() {
    catalog.add(new LocalCommand("model", null, "Own", none -> {}));
  }

  private void announce(String... names) {
    facts.take(
        new SessionUpdate.Commands(
            Stream.of(names)
                .map(name -> new SessionUpdate.Command(name, "Announced", null))
                .toList()));
  }

  @ParameterizedTest
  @CsvSource({
    "stauts, Did you mean /status?",
    "modle, Did you mean /model?",
    "MODEL, Did you mean /model?",
    "rel, Did you mean /release-notes?",
    "rndo, Did you mean /redo or /undo?",
    "tmp, /help lists the commands."
  })
  void aNameThatIsNobodysIsRefusedWithTheNearest(String typed, String advice) {
    announce("status", "undo", "redo", "release-notes");

    assertThatThrownBy(() -> catalog.check(typed)).hasMessageContaining(advice);
  }

  @Test
  void whateverTheAgentAnnouncesIsACommand() {
    announce("my-skill", "model");

    assertThatCode(() -> catalog.check("my-skill")).doesNotThrowAnyException();
    assertThat(catalog.complete("/m"))
        .extracting(Picker.Item::detail)
        .containsExactly("Own", "Announced");
  }

  @Test
  void anAgentThatAnnouncesNothingGetsWhatIsNoSlip() {
    assertThatCode(() -> catalog.check("status")).doesNotThrowAnyException();
  }

  @Test
  void aPathIsNoCommand() {
    assertThat(SlashWord.in("/etc/hosts is wrong")).isNull();
    assertThat(SlashWord.in("/goal\ndo it ")).isEqualTo(new SlashWord("goal", "do it"));
  }
}
