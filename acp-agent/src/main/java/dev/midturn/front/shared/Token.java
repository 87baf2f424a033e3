package dev.midturn.front.shared;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.io.OwnerOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bearer token. No message and no {@code toString} shows it. */
public final class Token {
  private static final int MIN_LENGTH = 32;
  private static final int MAX_FILE_BYTES = 4_096;
  private static final Pattern ALPHABET = Pattern.compile("[A-Za-z0-9._~-]*");

  private final String secret;

  private Token(String secret) {
    this.secret = secret;
  }

  /** As {@link #read}, but a missing file is first created, for its owner alone. */
  public static Token readOrCreate(Path file) throws IOException {
    if (Files.notExists(file)) {
      byte[] random = new byte[32];
      new SecureRandom().nextBytes(random);
      try {
        OwnerOnly.createFolder(requireNonNull(file.toAbsolutePath().getParent()));
        Files.createFile(file, OwnerOnly.FILE);
        Files.writeString(file, HexFormat.of().formatHex(random) + "\n");
      } catch (IOException e) {
        throw new IOException("Cannot create the token file " + file + ": " + e, e);
      }
    }
    return read(file);
  }

  /** Refuses a file that others can use, and a token that is short or does not fit a header. */
  public static Token read(Path file) throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw refusal(file, "does not exist or is not a readable file");
    } else if (!OwnerOnly.FOLDER.value().containsAll(Files.getPosixFilePermissions(file))) {
      throw refusal(file, "is open to other users; run chmod 600 on it");
    } else if (Files.size(file) > MAX_FILE_BYTES) {
      throw refusal(file, "is too large to be a token");
    }
    String secret = new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "").strip();
    if (secret.length() < MIN_LENGTH || !ALPHABET.matcher(secret).matches()) {
      throw refusal(
          file,
          "must hold one token of at least "
              + MIN_LENGTH
              + " letters, digits, '.', '_', '~' or '-'");
    }
    return new Token(secret);
  }

  /** The value of the {@code Authorization} header. */
  public String authorization() {
    return "Bearer " + secret;
  }

  /** Checks {@code header} in constant time, so that timing reveals nothing of the token. */
  public boolean authorizes(@Nullable String header) {
    return MessageDigest.isEqual(
        authorization().getBytes(UTF_8), requireNonNullElse(header, "").getBytes(UTF_8));
  }

  /** {@code env} without the variables that hold the token, so that no command inherits it. */
  public Map<String, String> scrub(Map<String, String> env) {
    Map<String, String> clean = new HashMap<>(env);
    clean.values().removeIf(value -> value.contains(secret));
    return clean;
  }

  private static IOException refusal(Path file, String problem) {
    return new IOException("The token file " + file + " " + problem);
  }
}
