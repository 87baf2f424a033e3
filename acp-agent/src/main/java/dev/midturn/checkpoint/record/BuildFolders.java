package dev.midturn.checkpoint.record;

import static java.util.Map.entry;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The one list of folders that a build makes anew, and that snapshots therefore leave out. */
final class BuildFolders {
  private static final Set<String> ANYWHERE =
      Set.of(
          "node_modules",
          "bower_components",
          ".pnpm-store",
          ".next",
          ".nuxt",
          ".svelte-kit",
          ".angular",
          ".turbo",
          ".parcel-cache",
          ".venv",
          "__pycache__",
          ".tox",
          ".nox",
          ".mypy_cache",
          ".pytest_cache",
          ".ruff_cache",
          ".dart_tool",
          ".stack-work",
          "dist-newstyle",
          ".zig-cache");

  private static final List<String> GRADLE =
      List.of("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts");

  /** People also keep their own files under these names, so they count only beside a build file. */
  private static final Map<String, List<String>> BESIDE =
      Map.ofEntries(
          entry("target", List.of("pom.xml", "Cargo.toml", "build.sbt", "project.clj")),
          entry("build", GRADLE),
          entry(".gradle", GRADLE),
          entry(".build", List.of("Package.swift")),
          entry("_build", List.of("mix.exs", "dune-project", "rebar.config")),
          entry("Pods", List.of("Podfile")));

  /** Files by which a folder of any name says what it is. */
  private static final List<Path> MARKERS = List.of(Path.of("CACHEDIR.TAG"), Path.of("pyvenv.cfg"));

  private BuildFolders() {}

  static boolean isNamedAsOne(Path folder) {
    String name = String.valueOf(folder.getFileName());
    return ANYWHERE.contains(name)
        || BESIDE.getOrDefault(name, List.of()).stream()
            .anyMatch(buildFile -> folder.resolveSibling(buildFile).toFile().isFile());
  }

  /** {@code names} are the entries of a folder. */
  static boolean isMarkedAsOne(Set<Path> names) {
    return MARKERS.stream().anyMatch(names::contains);
  }
}
