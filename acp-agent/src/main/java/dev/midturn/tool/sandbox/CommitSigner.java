package dev.midturn.tool.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.process.Questions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Signs commits and tags with the user's key once they agree. No command gets the key. */
final class CommitSigner {
  /** Long enough to touch a hardware key, or to unlock an agent. */
  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern COMMIT_OR_TAG =
      Pattern.compile("(?:tree|object) \\p{XDigit}{40,64}\n");

  private final HostPrograms programs;
  private final Questions questions;
  private final Set<String> allowedKeys = ConcurrentHashMap.newKeySet();

  CommitSigner(HostPrograms programs, Questions questions) {
    this.programs = programs;
    this.questions = questions;
  }

  /** Git asks this before it changes anything, so a refusal leaves no rebase half done. */
  void requireConsent(GitRepository repository) throws IOException {
    String key = key(repository);
    if (!allowedKeys.contains(key)) {
      Tool.Consent consent =
          questions.ask(
              Tool.Preview.titled("Sign this session's commits with " + key, ToolKind.OTHER),
              "signing in this session");
      if (consent != Tool.Consent.ONCE && consent != Tool.Consent.ALWAYS) {
        throw new IOException("the user has not allowed signing");
      }
      allowedKeys.add(key);
    }
  }

  /**
   * Signs the file {@code STEM + "data"} into {@code STEM + "signature"}.
   *
   * @param scratch a folder that no command can reach
   */
  void sign(GitRepository repository, String stem, Path scratch) throws IOException {
    requireConsent(repository);
    Path moved =
        Files.move(
            Path.of(stem + "data"), scratch.resolve("moved"), StandardCopyOption.ATOMIC_MOVE);
    if (!Files.isRegularFile(moved, LinkOption.NOFOLLOW_LINKS) || Files.size(moved) > MAX_BYTES) {
      throw new IOException("there is nothing to sign");
    }
    byte[] data = Files.readAllBytes(moved);
    if (!COMMIT_OR_TAG.matcher(new String(data, UTF_8)).lookingAt()) {
      throw new IOException("only commits and tags are signed");
    }
    Path signature = scratch.resolve("data.sig");
    Files.deleteIfExists(signature);
    if (setting(repository, "gpg.format").equals(Optional.of("ssh"))) {
      signWithSsh(repository, Files.write(scratch.resolve("data"), data));
    } else {
      String gpg = program(repository, "gpg.program").orElse("gpg");
      Files.write(
          signature, programs.run(List.of(gpg, "-bsa", "-u", key(repository)), data, TIMEOUT));
    }
    Files.move(signature, Path.of(stem + "signature"), StandardCopyOption.ATOMIC_MOVE);
  }

  private void signWithSsh(GitRepository repository, Path data) throws IOException {
    String key = key(repository);
    List<String> line =
        new ArrayList<>(
            List.of(
                program(repository, "gpg.ssh.program").orElse("ssh-keygen"),
                "-Y",
                "sign",
                "-n",
                "git",
                "-f"));
    if (key.matches("(?:key::|ssh-).*")) {
      // A public key, whose private half is with an agent.
      line.add(
          Files.writeString(data.resolveSibling("key.pub"), key.replaceFirst("^key::", ""))
              .toString());
    } else {
      line.add(repository.root().resolve(key).toString());
    }
    line.add(data.toString());
    var unused = programs.run(line, new byte[0], TIMEOUT);
  }

  private String key(GitRepository repository) throws IOException {
    return setting(repository, "user.signingKey")
        .or(() -> setting(repository, "user.email"))
        .orElseThrow(() -> new IOException("user.signingKey is not set"));
  }

  /** A command can make a repository with any config, so only the user's own names a program. */
  private Optional<String> program(GitRepository repository, String name) {
    return config(repository, "--show-scope", name)
        .filter(found -> found.matches("(?:global|system)\t.+"))
        .map(found -> found.substring(found.indexOf('\t') + 1));
  }

  private Optional<String> setting(GitRepository repository, String name) {
    return config(repository, "--includes", name);
  }

  private Optional<String> config(GitRepository repository, String option, String name) {
    try {
      byte[] value = programs.git(repository.root(), "config", option, "--path", "--get", name);
      return Optional.of(new String(value, UTF_8).strip());
    } catch (IOException notSet) {
      return Optional.empty();
    }
  }
}
