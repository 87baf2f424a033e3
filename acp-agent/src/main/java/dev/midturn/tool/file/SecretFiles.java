package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The one definition of the files that usually hold secrets. Their text reaches the model only with
 * the user's consent.
 */
public final class SecretFiles {
  /** Local settings, which are secret unless git tracks them, as it does .env.example. */
  private static final Names LOCAL_SETTINGS =
      new Names(
          Set.of(".npmrc", ".yarnrc.yml", ".flaskenv", "local.settings.json", "wp-config.php"),
          List.of(
              ".env",
              "#.env",
              "..env",
              ".dev.vars",
              "secrets.y",
              "secrets.json",
              "secrets.toml",
              ".secrets"),
          List.of(".env", ".env.local", ".tfvars", ".tfvars.json"));

  private static final Names KEYS_AND_CREDENTIALS =
      new Names(
          Set.of(
              "credentials",
              ".credentials",
              "credentials.json",
              ".credentials.json",
              "credentials.toml",
              "application_default_credentials.json",
              ".git-credentials",
              ".netrc",
              "_netrc",
              ".pgpass",
              ".my.cnf",
              ".pypirc",
              ".htpasswd",
              ".s3cfg",
              ".boto",
              ".dockercfg",
              ".vault-token",
              "kubeconfig",
              "rclone.conf",
              "id_rsa",
              "id_dsa",
              "id_ecdsa",
              "id_ecdsa_sk",
              "id_ed25519",
              "id_ed25519_sk"),
          List.of("client_secret_"),
          List.of(
              ".pem",
              ".key",
              ".p8",
              ".p12",
              ".pfx",
              ".ppk",
              ".jks",
              ".keystore",
              ".tfstate",
              ".tfstate.backup"));

  /** Credentials with ordinary names, known by their folder. Git's config can hold a token. */
  private static final Pattern IN_A_TOOLS_FOLDER =
      Pattern.compile(
          "/\\.(?:git/(?:.+/)?config(?:\\.worktree)?|ssh/(?!.*\\.pub$|known_hosts|config$).+"
              + "|gnupg/.+|aws/(?:sso|cli)/.+|azure/.*token.*|kube/config|docker/config\\.json"
              + "|config/(?:gh/hosts\\.yml|gcloud/.+)|m2/settings(?:-security)?\\.xml"
              + "|gradle/gradle\\.properties|(?:codex|composer|pi/agent)/auth\\.json)$");

  /** A PEM key's first line and the start of its body, also inside a JSON string. */
  private static final Pattern PRIVATE_KEY =
      Pattern.compile("-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.{0,200}?)[A-Za-z0-9+/]{40}");

  private static final int SNIFFED_BYTES = 1024;

  /** File names by their whole, start or end. A search tests every file, so this is kept cheap. */
  private record Names(Set<String> whole, List<String> starts, List<String> ends) {
    boolean match(String path) {
      int start = path.lastIndexOf('/') + 1;
      for (String prefix : starts) {
        if (path.startsWith(prefix, start)) {
          return true;
        }
      }
      for (String suffix : ends) {
        if (path.endsWith(suffix)) {
          return true;
        }
      }
      return whole.contains(path.substring(start));
    }
  }

  private static final List<String> TEMPLATE_ENDINGS =
      List.of(".example", ".sample", ".template", ".dist");

  /** The sizes of a file that is a key and little else. */
  private static final int MIN_KEY_BYTES = 100;

  private static final int MAX_KEY_BYTES = 16 * 1024;
  private static final int MAX_PEM_BYTES = 1 << 20;

  private final TrackedFiles tracked =
      new TrackedFiles(
          path -> {
            String name = path.toLowerCase(Locale.ROOT);
            return LOCAL_SETTINGS.match(name) || isCredential("/" + name) || mayBeKey(name);
          });

  private final @Nullable AgentFiles agentFiles;

  /** For a use in which the agent writes nothing. */
  public SecretFiles() {
    agentFiles = null;
  }

  /** The folder {@code agentFiles} remembers which files the agent wrote itself. */
  public SecretFiles(Path agentFiles) {
    this.agentFiles = new AgentFiles(agentFiles);
  }

  /** Goes by the file's content, its own name and the name that it was asked for by. */
  public boolean includes(WorkspacePath file) {
    if (includesByName(file.real(), file.real()) || includesByName(file.asked(), file.real())) {
      return true;
    } else if (!Files.isRegularFile(file.real())) {
      return false;
    }
    try (InputStream in = TextEncoding.openAsUtf8(file.real())) {
      byte[] start = in.readNBytes(SNIFFED_BYTES);
      return startsWithPrivateKey(start, start.length) && !isAgents(file.real());
    } catch (IOException e) {
      return false; // An unreadable file cannot reach the model either.
    }
  }

  /** Whether the file at {@code real} is secret, given that it is reached as {@code path}. */
  public boolean includesByName(Path path, Path real) {
    String name = path.toString().toLowerCase(Locale.ROOT);
    return isCredential(name)
        ? !isAgents(real)
        : LOCAL_SETTINGS.match(name) && !isKnownToAgent(real);
  }

  /**
   * Whether a file of {@code size} bytes should be kept from commands, unless {@link
   * #isKnownToAgent}. This is asked of every file, so it opens only likely keys. Programs need
   * their certificates.
   */
  public static boolean looksSecret(Path file, long size) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    if (name.endsWith(".pem")) {
      return TextEncoding.start(file, MAX_PEM_BYTES).orElse("").contains("PRIVATE KEY");
    }
    return isCredential(name)
        || LOCAL_SETTINGS.match(name)
        || (size >= MIN_KEY_BYTES
            && size <= MAX_KEY_BYTES
            && mayBeKey(name)
            && hasPrivateKey(TextEncoding.start(file, SNIFFED_BYTES).orElse("")));
  }

  /**
   * Whether {@code file} has the name of local settings, such as {@code .env}, and not of a key.
   */
  public static boolean isLocalSettings(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return LOCAL_SETTINGS.match(name) && !isCredential(name);
  }

  /** Whether {@code file} is no secret after all, because git holds it or the agent wrote it. */
  public boolean isKnownToAgent(Path file) {
    return (TEMPLATE_ENDINGS.stream().anyMatch(file.toString()::endsWith)
            && tracked.blob(file).isPresent())
        || tracked.holds(file)
        || isAgents(file);
  }

  /** The id of the version of {@code file} that git's index has. */
  public Optional<String> trackedBlob(Path file) {
    return tracked.blob(file);
  }

  /** Takes note that all that {@code file} now holds came from the agent. */
  public void writtenByAgent(Path file) {
    if (agentFiles != null && looksSecret(file, file.toFile().length())) {
      agentFiles.add(file);
    }
  }

  private boolean isAgents(Path file) {
    return agentFiles != null && agentFiles.contains(file);
  }

  private static boolean isCredential(String name) {
    return KEYS_AND_CREDENTIALS.match(name)
        || (name.contains("/.") && IN_A_TOOLS_FOLDER.matcher(name).find());
  }

  private static boolean mayBeKey(String name) {
    return name.endsWith(".json") || name.lastIndexOf('.') <= name.lastIndexOf('/') + 1;
  }

  private static boolean hasPrivateKey(String start) {
    return start.contains("-----BEGIN") && PRIVATE_KEY.matcher(start).find();
  }

  /** Finds a key under any name. {@code start} holds the first {@code length} bytes of a file. */
  public static boolean startsWithPrivateKey(byte[] start, int length) {
    int end = Math.min(length, SNIFFED_BYTES);
    // A key starts with five dashes, so testing every fourth pair of bytes cannot miss one.
    for (int i = 1; i < end; i += 4) {
      if (start[i] == '-' && start[i - 1] == '-') {
        return PRIVATE_KEY.matcher(new String(start, 0, end, ISO_8859_1)).find();
      }
    }
    return false;
  }
}
