package dev.midturn.setup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.config.Option;
import dev.midturn.model.StubServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
class DoctorTest {
  private static final String READS =
      "{\"choices\":[{\"delta\":{\"tool_calls\":[{\"id\":\"a\",\"function\":{\"name\":\"read_file\",\"arguments\":{\"path\":\"word.txt\"}}}]},\"finish_reason\":\"stop\"}]}";

  @TempDir Path home;
  @TempDir Path scratch;
  private final StubServer server = new StubServer();
  private final Map<Option, String> flags =
      new EnumMap<>(Map.of(Option.MODEL, "openai/m", Option.BASE_URL, server.url()));
  private final List<String> lines = new ArrayList<>();

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void aModelThatReadsAndTakesTheSteerPassesEveryStep() {
    server.says("OK");
    server.events(READS);
    server.says("Marzipan. Pineapple.");
    assertThat(run()).isTrue();
    assertThat(lines)
        .filteredOn(line -> !line.contains(" sandbox "))
        .hasSize(6)
        .allMatch(line -> line.startsWith("ok"));
    assertThat(server.received().get(2).body()).containsSubsequence("marzipan", "pineapple");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aMissingSandboxIsReportedWithItsRemedyAndStopsNothing() {
    server.reply(404, "no such model");
    new Doctor(flags, Map.of("MIDTURN_HOME", home.toString(), "PATH", "/none"), lines::add)
        .run(scratch);

    assertThat(lines.get(3)).startsWith("MISSING sandbox").contains("apt install bubblewrap");
    assertThat(lines.get(4)).startsWith("FAILED  model");
  }

  @Test
  void aBadSettingFailsTheConfig() {
    flags.put(Option.MAX_COST, "much");
    assertFails("config", "--max-cost");
  }

  @Test
  void aRefusedRequestFailsTheKey() {
    server.reply(401, "who?");
    assertFails("key", "api-key-env");
  }

  @Test
  void aDamagedFileFailsTheStore() throws IOException {
    Files.writeString(
        Files.createDirectory(home.resolve("data")).resolve("midturn.db"), "x".repeat(4096));
    assertFails("store", "damaged");
  }

  @Test
  void anUnknownNameFailsTheModel() {
    server.reply(404, "no such model");
    assertFails("model", "no such model");
  }

  @Test
  void mereWordsFailTheToolCall() {
    server.says("OK");
    server.says("I cannot read files.");
    assertFails("tool call", "I cannot read files.");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRefusedOrIgnoredSteerFailsTheSteer(boolean refused) {
    server.says("OK");
    server.events(READS);
    if (refused) {
      server.reply(400, "not here");
    }
    server.says("marzipan");
    assertFails("steer", refused ? "not here" : "lacks the word that a steer");
  }

  private boolean run() {
    return new Doctor(flags, Map.of("MIDTURN_HOME", home.toString()), lines::add).run(scratch);
  }

  private void assertFails(String step, String cause) {
    assertThat(run()).isFalse();
    assertThat(lines).last().asString().startsWith("FAILED  " + step).contains(cause);
  }
}
