package dev.midturn.front.web;

import dev.midturn.front.shared.Sha256;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The paired browsers, and the codes that pair one. Only digests of codes and tokens are stored.
 *
 * <p>Both belong to a {@code workspace}: the folder of a {@code midturn serve}, or null for {@code
 * midturn web}. A browser that was let in to one folder so gets no other.
 */
public final class Devices {
  public static final Duration CODE_LIFETIME = Duration.ofMinutes(5);

  private static final int CODE_BYTES = 16;
  private static final int TOKEN_BYTES = 32;
  private static final int ID_LENGTH = 8;

  /** A paired browser. {@code id} is the start of its token's digest. */
  public record Device(String id, String name, @Nullable String workspace, long pairedAtMillis) {}

  private record Code(@Nullable String workspace, long expiresAtMillis) {}

  private final RecordFolder<Device> devices;
  private final RecordFolder<Code> codes;
  private final Clock clock;
  private final SecureRandom random = new SecureRandom();

  public Devices(Path folder, Clock clock) {
    this.devices = new RecordFolder<>(folder.resolve("devices"), Device.class);
    this.codes = new RecordFolder<>(folder.resolve("codes"), Code.class);
    this.clock = clock;
  }

  /** A code that pairs one browser, within {@link #CODE_LIFETIME}. */
  public String newCode(@Nullable String workspace) {
    codes
        .all()
        .forEach(
            (digest, code) -> {
              if (hasExpired(code)) {
                codes.remove(digest);
              }
            });
    String code = secret(CODE_BYTES);
    Instant expiry = clock.instant().plus(CODE_LIFETIME);
    codes.put(Sha256.hex(code), new Code(workspace, expiry.toEpochMilli()));
    return code;
  }

  /** Spends {@code code} on a token; empty if it is unknown, used or expired. */
  Optional<String> pair(String code, @Nullable String workspace, String name) {
    String digest = Sha256.hex(code);
    boolean valid =
        codes
            .find(digest)
            .filter(it -> Objects.equals(it.workspace(), workspace) && !hasExpired(it))
            .isPresent();
    if (!valid || !codes.remove(digest)) {
      return Optional.empty();
    }
    String token = secret(TOKEN_BYTES);
    String key = Sha256.hex(token);
    devices.put(key, new Device(key.substring(0, ID_LENGTH), name, workspace, clock.millis()));
    return Optional.of(token);
  }

  /** Reads the disk each time, because another process revokes. */
  boolean isPaired(String token, @Nullable String workspace) {
    return devices
        .find(Sha256.hex(token))
        .filter(it -> Objects.equals(it.workspace(), workspace))
        .isPresent();
  }

  /** Oldest first. */
  public List<Device> list() {
    return devices.all().values().stream()
        .sorted(Comparator.comparingLong(Device::pairedAtMillis))
        .toList();
  }

  public void revoke(Device device) {
    devices
        .all()
        .forEach(
            (key, stored) -> {
              if (stored.equals(device)) {
                devices.remove(key);
              }
            });
  }

  private boolean hasExpired(Code code) {
    return clock.millis() >= code.expiresAtMillis();
  }

  private String secret(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
