package dev.midturn.it.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.inbox.Dialect;
import dev.midturn.conformance.kit.Kit;
import dev.midturn.conformance.kit.Outcome;
import dev.midturn.conformance.kit.Report;
import dev.midturn.conformance.kit.Rule;
import dev.midturn.conformance.kit.Scenario;
import dev.midturn.conformance.network.Served;
import dev.midturn.front.remote.RemoteAgent;
import dev.midturn.front.remote.RemoteServer;
import dev.midturn.front.remote.ServerAddress;
import dev.midturn.front.server.Address;
import dev.midturn.front.server.Server;
import dev.midturn.front.server.ServerConfig;
import dev.midturn.front.shared.Token;
import dev.midturn.it.EmbeddedAgent;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The kit's scenarios, unchanged, through {@code --connect}. The server and its client are
 * processes where a scenario kills or signals them, and otherwise run in this JVM, over a real
 * socket.
 */
@Execution(ExecutionMode.CONCURRENT)
class RemoteKitIT {
  /** These need a child's id or an undo, and zcoder's protocol carries neither. */
  private static final Set<Rule> BEYOND_PROTOCOL_1 = EnumSet.range(Rule.C5, Rule.C8);

  private static Way bridge;
  private static Way relay;

  private record Way(Kit spawned, Kit embedded) {
    static Way through(String scheme) {
      return new Way(
          new Kit(stage -> Served.connecting(scheme, new Served(stage).port).launch(stage)),
          new Kit(stage -> Uncheck.get(() -> embed(scheme, stage))));
    }

    Outcome run(Scenario scenario) {
      return (scenario.needsProcess() ? spawned : embedded).run(scenario);
    }
  }

  @BeforeAll
  static void readWhatEachOffers() {
    Midturn.prepare();
    bridge = Way.through("");
    relay = Way.through("ws://");
  }

  private static Child embed(String scheme, Stage stage) throws IOException {
    var midturn = EmbeddedAgent.configured(stage);
    Token token = Token.readOrCreate(Served.tokenFile(stage));
    Address anyPort = new Address(InetAddress.getLoopbackAddress(), 0, null);
    Server server =
        Server.start(
            midturn.open(),
            new ServerConfig(stage.workspace(), anyPort, token, midturn.config().approval()),
            null);
    ServerAddress target = ServerAddress.parse(scheme + "127.0.0.1:" + server.port());
    Child client =
        EmbeddedAgent.start(
            stage,
            "midturn acp --connect",
            new RemoteAgent(new RemoteServer(target, token, RemoteServer.DEFAULT_TIMEOUTS), null)
                ::serve);
    EmbeddedAgent.start(
        stage,
        "midturn serve",
        (in, out) -> {
          try (server) {
            in.transferTo(OutputStream.nullOutputStream());
          }
        });
    return client;
  }

  static Stream<Scenario> ofProtocol1() {
    return sample(
        Scenario.all().stream()
            .filter(it -> it.dialect() == null || it.dialect() == Dialect.ZCODER)
            .filter(it -> !BEYOND_PROTOCOL_1.contains(it.rule())));
  }

  static Stream<Scenario> ofEveryDialect() {
    return sample(Scenario.all().stream());
  }

  /** One for each rule, unless {@code -Dmidturn.allScenarios} is given. */
  private static Stream<Scenario> sample(Stream<Scenario> scenarios) {
    Set<Rule> seen = new HashSet<>();
    return scenarios.filter(
        it -> System.getProperty("midturn.allScenarios") != null || seen.add(it.rule()));
  }

  @Test
  void eachAdvertisesWhatItCanCarry() {
    assertThat(bridge.spawned().dialects()).containsExactly(Dialect.ZCODER);
    assertThat(relay.spawned().dialects()).containsExactly(Dialect.values());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("ofProtocol1")
  void theBridgePasses(Scenario scenario) {
    assertPasses(bridge.run(scenario));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("ofEveryDialect")
  void theRelayPasses(Scenario scenario) {
    assertPasses(relay.run(scenario));
  }

  private static void assertPasses(Outcome outcome) {
    assertThat(outcome.verdict())
        .withFailMessage(() -> Report.describe(outcome))
        .isEqualTo(Outcome.Verdict.PASS);
  }
}
