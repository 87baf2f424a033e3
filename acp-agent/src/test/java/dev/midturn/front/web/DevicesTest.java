package dev.midturn.front.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DevicesTest {
  @TempDir Path folder;

  @Test
  void aCodeWorksForFiveMinutes() {
    String early = after(Duration.ZERO).newCode(null);
    String late = after(Duration.ZERO).newCode(null);

    assertThat(after(Duration.ofSeconds(299)).pair(early, null, "phone")).isPresent();
    assertThat(after(Duration.ofMinutes(5)).pair(late, null, "phone")).isEmpty();
  }

  @Test
  void ofManyWhoTryOneCodeAtOnceOneIsPaired() {
    String code = after(Duration.ZERO).newCode(null);

    assertThat(
            IntStream.range(0, 32)
                .parallel()
                .filter(i -> after(Duration.ZERO).pair(code, null, "n" + i).isPresent())
                .count())
        .isOne();
    assertThat(after(Duration.ZERO).list()).hasSize(1);
  }

  @Test
  void codesAndTokensOfOneFolderOpenNoOther() {
    Devices devices = after(Duration.ZERO);
    String code = devices.newCode("/a");
    assertThat(devices.pair(code, null, "phone")).isEmpty();
    String token = devices.pair(code, "/a", "phone").orElseThrow();

    assertThat(devices.isPaired(token, "/a")).isTrue();
    assertThat(devices.isPaired(token, "/b")).isFalse();
    assertThat(devices.isPaired(token, null)).isFalse();
  }

  @Test
  void noSecretIsStoredAndADamagedFileKeepsNobodyElseOut() throws IOException {
    Devices devices = after(Duration.ZERO);
    String token = devices.pair(devices.newCode(null), null, "phone").orElseThrow();
    String unused = devices.newCode(null);
    Files.writeString(folder.resolve("devices/damaged.json"), "{");

    try (Stream<Path> walk = Files.walk(folder)) {
      List<Path> files = walk.filter(Files::isRegularFile).toList();
      assertThat(files).hasSize(3);
      for (Path file : files) {
        assertThat(file + Files.readString(file)).doesNotContain(token, unused);
      }
    }
    assertThat(devices.list()).extracting(Devices.Device::name).containsExactly("phone");
  }

  private Devices after(Duration time) {
    return new Devices(folder, Clock.fixed(Instant.EPOCH.plus(time), ZoneOffset.UTC));
  }
}
