package dev.midturn.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/** Lays out the folder that a user ends up with, whichever package it comes in. */
final class Installation {
  private static final Path JDK = Path.of(System.getProperty("java.home"));

  /** Images are scaled, but never shown, and nothing plays a sound. */
  private static final String UNUSED_FILES =
      "**/libawt_xawt.*,**/libjawt.*,**/libsplashscreen.*,**/libjsound.*";

  private final Path folder;
  private final Path runtime;

  Installation(Path folder) {
    this.folder = folder;
    this.runtime = folder.resolve("runtime");
  }

  /** Line numbers and the names of variables would make each download a sixth larger. */
  void linkRuntime(Path agentModule) throws IOException, InterruptedException {
    run(
        Map.of(),
        JDK.resolve("bin/jlink").toString(),
        "-J-XX:TieredStopAtLevel=1",
        "--module-path=" + agentModule,
        "--add-modules=" + AgentModule.NAME,
        "--exclude-files=" + UNUSED_FILES,
        "--strip-java-debug-attributes",
        "--no-header-files",
        "--no-man-pages",
        "--output=" + runtime);
  }

  /** Left in the module, they would have to be written somewhere before each could be loaded. */
  void addNativeLibraries(AgentJar jar, Platform platform) throws IOException {
    for (String library : platform.nativeLibraries()) {
      jar.extract(library, runtime.resolve("lib").resolve(Path.of(library).getFileName()));
    }
  }

  /** They go beside those of the JDK's modules. */
  void addLicences(AgentJar jar) throws IOException {
    for (String licence : jar.licences()) {
      jar.extract(
          licence,
          runtime
              .resolve("legal")
              .resolve(AgentModule.NAME)
              .resolve(licence.replaceFirst("^META-INF/(maven/)?", "")));
    }
  }

  void addLauncherAndManual(Path checkout) throws IOException {
    for (String file : List.of(Release.LAUNCHER, "README.md", "CHANGELOG.md", "LICENSE")) {
      PathUtils.createParentDirectories(folder.resolve(file));
      Files.copy(checkout.resolve(file), folder.resolve(file), COPY_ATTRIBUTES);
    }
    for (String manual : List.of("docs", "examples")) {
      PathUtils.copyDirectory(checkout.resolve(manual), folder.resolve(manual));
    }
  }

  /** Has the launcher make each archive, and then starts from it, where a misfit is an error. */
  void trainClassData() throws IOException, InterruptedException {
    String launcher = folder.resolve(Release.LAUNCHER).toString();
    for (String command : List.of("acp", "serve")) {
      run(Map.of("MIDTURN_PACKAGING", "1"), launcher, command);
      run(Map.of("MIDTURN_JAVA_OPTS", "-Xshare:on"), launcher, command, "--help");
    }
  }

  /** The builder's own variables stay out, since JVM flags in them would shape the archives. */
  private static void run(Map<String, String> variables, String... command)
      throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().retainAll(List.of("PATH", "LANG", "LC_ALL", "LC_CTYPE"));
    builder.environment().putAll(variables);
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(String.join(" ", command) + " failed:\n" + output);
    }
  }
}
