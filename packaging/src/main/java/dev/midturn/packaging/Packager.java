package dev.midturn.packaging;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;

/**
 * Writes this platform's packages to {@code acp-agent/target/dist}. Maven's "dist" profile runs it.
 */
public final class Packager {
  private static final long MAX_ARCHIVE_BYTES = 70_000_000;

  private Packager() {}

  /** The arguments are the checkout, the version and the repository's web address. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Path checkout = Path.of(args[0]).toRealPath();
    Release release = new Release(args[1], Platform.current(), args[2]);
    Path output = emptied(checkout.resolve("acp-agent/target/dist"));

    Path installation =
        install(release, checkout, emptied(checkout.resolve("packaging/target/work")));
    pack(release, installation, output);
    Files.copy(checkout.resolve("packaging/icon.svg"), output.resolve("icon.svg"));
    System.out.println("The packages are in " + output);
  }

  private static Path install(Release release, Path checkout, Path work)
      throws IOException, InterruptedException {
    AgentJar jar = AgentJar.read(checkout.resolve("acp-agent/target/midturn.jar"));
    Path module = work.resolve("module.jar");
    new AgentModule(jar).write(release.version(), module);

    Path folder = work.resolve(Release.NAME);
    Installation installation = new Installation(folder);
    installation.linkRuntime(module);
    installation.addNativeLibraries(jar, release.platform());
    installation.addLicences(jar);
    installation.addLauncherAndManual(checkout);
    installation.trainClassData();
    return folder;
  }

  private static void pack(Release release, Path installation, Path output) throws IOException {
    // The top folder has no version in its name, so an editor's settings outlast an upgrade.
    Path archive = output.resolve(release.archiveName());
    try (Tarball tarball = new Tarball(archive, Release.NAME)) {
      tarball.addAll(installation);
    }
    if (Files.size(archive) > MAX_ARCHIVE_BYTES) {
      throw new IOException(
          archive + " has " + Files.size(archive) + " bytes; the limit is " + MAX_ARCHIVE_BYTES);
    }
    new NpmPackages(release, installation).writeTo(output);
    String sha256 = new DigestUtils("SHA-256").digestAsHex(archive);
    Files.writeString(output.resolve("agent.json"), Json.of(RegistryEntry.of(release, sha256)));
  }

  private static Path emptied(Path folder) throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
    return Files.createDirectories(folder);
  }
}
