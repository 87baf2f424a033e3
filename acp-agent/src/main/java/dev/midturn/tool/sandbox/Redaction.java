package dev.midturn.tool.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.tool.file.Places;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Settings that may hold credentials, but without which their program does not start. */
final class Redaction {
  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern IN_GIT_CONFIG =
      Pattern.compile(
          "(?im)(?<=https?://)[^/@\\s]+@|^[ \\t]*[\\w-]*(?:extraheader|password|pass|token|secret|helper)[ \\t]*=.*$");
  private static final Pattern IN_MAVEN_SETTINGS =
      Pattern.compile("(?s)<(servers|proxies|properties)>.*?</\\1>|(?<=https?://)[^/@\\s<]+@");

  private Redaction() {}

  static void ofGitConfig(Path file, FileRules rules) {
    redact(file, IN_GIT_CONFIG, rules);
  }

  static void ofMavenSettings(Path file, FileRules rules) {
    redact(file, IN_MAVEN_SETTINGS, rules);
  }

  private static void redact(Path file, Pattern credentials, FileRules rules) {
    if (!file.toFile().isFile() || rules.at(Places.realOrSame(file)) == FileRules.Access.HIDDEN) {
      return;
    }
    try (InputStream in = Files.newInputStream(file)) {
      String text = new String(in.readNBytes(MAX_BYTES), UTF_8);
      String redacted = credentials.matcher(text).replaceAll("");
      if (!redacted.equals(text)) {
        rules.replace(file, redacted);
      }
    } catch (IOException e) {
      rules.hide(file);
    }
  }
}
