package dev.midturn.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The real launcher in the layouts that npm makes. A script that prints its call is the runtime.
 */
class NpmPackagesTest {
  private record Ended(int status, String output) {}

  @TempDir Path scratch;

  private Path installation;
  private Path modules;

  @BeforeEach
  void layOutAnInstallation() throws IOException {
    installation = Files.createDirectory(scratch.resolve("installation"));
    modules = scratch.toRealPath().resolve("a folder/node_modules");
    new Installation(installation).addLauncherAndManual(Path.of(".."));
    Path java = Files.createDirectories(installation.resolve("runtime/bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\nprintf '%s\\n' \"$0\" \"$@\"\n");
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
    Path classData = Files.createDirectories(installation.resolve("runtime/class-data/local"));
    Files.createSymbolicLink(classData.resolve("midturn.jsa"), installation.resolve("LICENSE"));
  }

  @ParameterizedTest
  @CsvSource({
    "LINUX_X86_64, midturn/node_modules",
    "LINUX_ARM, ''",
    "MACOS_X86_64, ''",
    "MACOS_ARM, midturn/node_modules"
  })
  void theLauncherStartsThePlatformsRuntimeInsideOrBesideIt(Platform platform, String place)
      throws Exception {
    Path platformPackage = modules.resolve(place).resolve(platform.npmPackage());
    Path command = installLauncher(platform);
    unpack(platform.npmPackage(), platformPackage);

    Ended start = run(command.toString(), "acp", "two words");

    assertThat(start.output().lines())
        .startsWith(platformPackage + "/runtime/bin/java")
        .contains(
            "-XX:SharedArchiveFile=" + platformPackage + "/runtime/class-data/local/midturn.jsa")
        .endsWith("--module=dev.midturn/dev.midturn.cli.Main", "acp", "two words");
    assertThat(
            manifest(modules.resolve("midturn"), NpmPackages.LauncherManifest.class)
                .optionalDependencies())
        .containsEntry(
            manifest(platformPackage, NpmPackages.PlatformManifest.class).name(), "1.2.3");
  }

  @Test
  void withoutAPlatformsPackageItSaysWhatIsMissing() throws Exception {
    Ended start = run(installLauncher(Platform.LINUX_X86_64).toString());

    assertThat(start.status()).isEqualTo(1);
    assertThat(start.output()).contains("npm installed no midturn-PLATFORM package");
  }

  @Test
  void everyoneMayReadWhatOnlyTheBuilderCould() throws Exception {
    installLauncher(Platform.LINUX_X86_64);
    unpack("midturn-linux-x64", modules);

    assertThat(Files.getPosixFilePermissions(modules.resolve("runtime/bin/java")))
        .isEqualTo(PosixFilePermissions.fromString("rwxr-xr-x"));
    assertThat(Files.isSymbolicLink(modules.resolve("runtime/class-data/local/midturn.jsa")))
        .isFalse();
  }

  private Path installLauncher(Platform platform) throws Exception {
    new NpmPackages(new Release("1.2.3", platform, "https://example.invalid/m"), installation)
        .writeTo(scratch);
    unpack("midturn", modules.resolve("midturn"));
    String script =
        manifest(modules.resolve("midturn"), NpmPackages.LauncherManifest.class)
            .bin()
            .get("midturn");
    return Files.createSymbolicLink(
        Files.createDirectory(modules.resolve(".bin")).resolve("midturn"),
        Path.of("../midturn", script));
  }

  private void unpack(String name, Path folder) throws Exception {
    Files.createDirectories(folder);
    Ended tar =
        run(
            "tar",
            "-xpzf",
            scratch.resolve(name + "-1.2.3.tgz").toString(),
            "--strip-components=1",
            "-C",
            folder.toString());
    assertThat(tar.status()).as(tar.output()).isZero();
  }

  private static <T> T manifest(Path folder, Class<T> type) throws IOException {
    return new Gson().fromJson(Files.readString(folder.resolve("package.json")), type);
  }

  private static Ended run(String... command) throws Exception {
    Process process = new ProcessBuilder(List.of(command)).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Ended(process.waitFor(), output);
  }
}
