package dev.midturn.tool.prompt;

import static java.util.stream.Collectors.joining;

import dev.midturn.port.Excerpt;
import dev.midturn.port.Skill;
import dev.midturn.tool.file.Instructions;
import dev.midturn.tool.file.Places;
import dev.midturn.tool.file.WorkspaceBoundary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A skill in {@code .agents/skills/NAME/SKILL.md}. {@code folder} is a real path. */
public record SkillFile(String name, String description, Path folder, String text)
    implements Skill {
  private static final String FILE_NAME = "SKILL.md";
  private static final int MAX_SKILLS = 200;
  private static final int MAX_DESCRIPTION_CHARS = 1024;

  /** By name. One nearer to the workspace takes the place of another of its name. */
  public static List<SkillFile> findAll(WorkspaceBoundary boundary, Consumer<String> notices) {
    NavigableMap<String, SkillFile> skills = new TreeMap<>();
    // The user's may be links to anywhere, while a project's must stay in the project.
    collect(boundary.places().userHome(), boundary.movedTo(Path.of("/")), skills, notices);
    List<Path> roots = new ArrayList<>(boundary.places().realRoots());
    Collections.reverse(roots);
    for (Path root : roots) {
      List<Path> folders = Instructions.foldersDownTo(root);
      folders.forEach(folder -> collect(folder, boundary.movedTo(folders.get(0)), skills, notices));
    }
    if (skills.size() > MAX_SKILLS) {
      notices.accept("Only the first " + MAX_SKILLS + " of " + skills.size() + " skills are used.");
    }
    return skills.values().stream().limit(MAX_SKILLS).toList();
  }

  public Path file() {
    return folder.resolve(FILE_NAME);
  }

  @Override
  public String instructions() {
    return "The user has called up the skill %s. Follow it; its paths start at %s.\n\n%s"
        .formatted(name, folder, text);
  }

  private static void collect(
      Path base,
      WorkspaceBoundary bounds,
      Map<String, SkillFile> skills,
      Consumer<String> notices) {
    Path shelf = base.resolve(".agents/skills");
    String[] names = shelf.toFile().list();
    for (String name : names == null ? new String[0] : names) {
      Path file = shelf.resolve(name).resolve(FILE_NAME);
      Instructions skill = Instructions.load(file, file.toString(), bounds, notices).orElse(null);
      if (skill == null) {
        continue;
      }
      Path folder = Places.realOrSame(shelf.resolve(name));
      String description = description(skill.text());
      if (description.isEmpty()
          || !name.matches("(?U)\\w[\\w.-]*")
          || !folder.startsWith(bounds.root())) {
        notices.accept(
            file
                + " is left out: a skill needs a folder whose name is one word, and a description between two --- lines at its start.");
      } else {
        skills.put(name, new SkillFile(name, description, folder, skill.text()));
      }
    }
  }

  /**
   * The one field of the front matter that is used. It is not read as YAML, which most descriptions
   * with a colon in them are not.
   */
  private static String description(String text) {
    List<String> lines = text.strip().lines().toList();
    if (lines.isEmpty() || !lines.get(0).strip().equals("---")) {
      return "";
    }
    List<String> field =
        lines.stream()
            .skip(1)
            .takeWhile(line -> !line.strip().equals("---"))
            .dropWhile(line -> !line.toLowerCase(Locale.ROOT).startsWith("description:"))
            .toList();
    String value =
        Stream.concat(
                field.stream()
                    .limit(1)
                    .map(line -> line.replaceFirst("^\\w+:\\s*(?:[>|][+-]?\\s*$)?", "")),
                field.stream()
                    .skip(1)
                    .takeWhile(line -> line.isEmpty() || Character.isWhitespace(line.charAt(0))))
            .collect(joining(" "))
            .replaceAll("\\s+", " ")
            .strip()
            .replaceFirst("^([\"'])(.*)\\1$", "$2");
    return Excerpt.abbreviate(value, MAX_DESCRIPTION_CHARS);
  }
}
