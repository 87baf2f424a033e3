package dev.midturn.packaging;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The package "midturn" is only the launcher, which npm links as the command. So no Node process
 * stands between an editor and the agent, and no script runs at install. It has an optional
 * dependency for each platform, of which npm installs the one that fits.
 */
record NpmPackages(Release release, Path installation) {
  private static final String TOP = "package";
  private static final String MANIFEST = "package.json";

  record Repository(String type, String url) {}

  record LauncherManifest(
      String name,
      String version,
      String description,
      String license,
      Repository repository,
      Map<String, String> bin,
      Map<String, String> optionalDependencies) {}

  /** {@code preferUnplugged} keeps Yarn from leaving the runtime inside a zip file. */
  record PlatformManifest(
      String name,
      String version,
      String description,
      String license,
      Repository repository,
      List<String> os,
      List<String> cpu,
      @Nullable List<String> libc,
      boolean preferUnplugged) {}

  void writeTo(Path folder) throws IOException {
    try (Tarball launcher = open(folder, Release.NAME)) {
      launcher.addText(MANIFEST, Json.of(launcherManifest()));
      for (String file : List.of(Release.LAUNCHER, "README.md", "LICENSE")) {
        launcher.add(installation, file);
      }
    }
    try (Tarball platform = open(folder, release.platform().npmPackage())) {
      platform.addText(MANIFEST, Json.of(platformManifest()));
      platform.addAll(installation);
    }
  }

  private Tarball open(Path folder, String name) throws IOException {
    return new Tarball(folder.resolve(name + "-" + release.version() + ".tgz"), TOP);
  }

  private LauncherManifest launcherManifest() {
    Map<String, String> platforms = new TreeMap<>();
    for (Platform platform : Platform.values()) {
      platforms.put(platform.npmPackage(), release.version());
    }
    return new LauncherManifest(
        Release.NAME,
        release.version(),
        Release.DESCRIPTION,
        Release.LICENCE,
        repository(),
        Map.of(Release.NAME, Release.LAUNCHER),
        platforms);
  }

  private PlatformManifest platformManifest() {
    Platform platform = release.platform();
    return new PlatformManifest(
        platform.npmPackage(),
        release.version(),
        "midturn and its Java runtime for " + platform.registryName + ". Install midturn instead",
        "SEE LICENSE IN docs/licences.md",
        repository(),
        List.of(platform.npmOs),
        List.of(platform.npmCpu),
        platform.npmOs.equals("linux") ? List.of("glibc") : null,
        true);
  }

  private Repository repository() {
    return new Repository("git", "git+" + release.repository() + ".git");
  }
}
