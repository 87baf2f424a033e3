package dev.midturn.tool.prompt;

import dev.midturn.io.Folders;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Skill;
import dev.midturn.tool.file.Instructions;
import dev.midturn.tool.file.Places;
import dev.midturn.tool.file.WorkspaceBoundary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * A skill in {@code .agents/skills/NAME/SKILL.md}, or the same under {@code .claude}.
 *
 * @param folder a real path
 * @param forModel false if only the user may start it, as authors mark a deployment
 * @param forUser false if it has no slash command
 */
public record SkillFile(
    String name, String description, Path folder, String text, boolean forModel, boolean forUser)
    implements Skill {
  /** Of two skills with one name, that on the later shelf is used. */
  private static final List<String> SHELVES = List.of(".claude/skills", ".agents/skills");

  private static final Pattern CODEX_OPT_OUT =
      Pattern.compile("(?im)^[ \\t]*allow_implicit_invocation:[ \\t]*false");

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

  /** Those that are slash commands, with {@code /init} unless a skill has taken that name. */
  public static List<Skill> commands(WorkspaceBoundary boundary) {
    Skill init = new InitSkill();
    NavigableMap<String, Skill> commands = new TreeMap<>(Map.of(init.name(), init));
    // Each turn reports what is wrong with a skill, so this need not.
    findAll(boundary, notice -> {}).stream()
        .filter(SkillFile::forUser)
        .forEach(skill -> commands.put(skill.name(), skill));
    return List.copyOf(commands.values());
  }

  public Path file() {
    return folder.resolve(FILE_NAME);
  }

  @Override
  public String instructions() {
    return "The user has started the skill %s. Follow it; its paths start at %s.%s%s\n\n%s"
        .formatted(
            name,
            folder,
            text.contains("$ARGUMENTS")
                ? " $ARGUMENTS stands for what the user wrote after /" + name + "."
                : "",
            text.contains("!`")
                ? " !`COMMAND` stands for that command's output, so run it first."
                : "",
            text.replace("${CLAUDE_SKILL_DIR}", folder.toString()));
  }

  private static void collect(
      Path base,
      WorkspaceBoundary bounds,
      Map<String, SkillFile> skills,
      Consumer<String> notices) {
    for (String shelf : SHELVES) {
      for (String name : Folders.names(base.resolve(shelf))) {
        read(name, base.resolve(shelf).resolve(name), bounds, notices)
            .ifPresent(skill -> skills.put(name, skill));
      }
    }
  }

  private static Optional<SkillFile> read(
      String name, Path place, WorkspaceBoundary bounds, Consumer<String> notices) {
    Path file = place.resolve(FILE_NAME);
    Instructions skill = Instructions.load(file, file.toString(), bounds, notices).orElse(null);
    if (skill == null) {
      return Optional.empty();
    }
    Path folder = Places.realOrSame(place);
    FrontMatter front = FrontMatter.of(skill.text());
    String description = description(front);
    String problem =
        description.isEmpty()
            ? "it is empty"
            : !name.matches("(?U)\\w[\\w.-]*")
                ? "the name of its folder is not one word"
                : !folder.startsWith(bounds.root()) ? "its folder is outside the project" : null;
    if (problem != null) {
      notices.accept("The skill " + file + " is left out, because " + problem + ".");
      return Optional.empty();
    }
    Path codexSettings = place.resolve("agents/openai.yaml");
    boolean userOnly =
        front.flag("disable-model-invocation", false)
            || Instructions.load(codexSettings, codexSettings.toString(), bounds, notices)
                .filter(settings -> CODEX_OPT_OUT.matcher(settings.text()).find())
                .isPresent();
    return Optional.of(
        new SkillFile(
            name,
            description,
            folder,
            skill.text(),
            !userOnly,
            front.flag("user-invocable", true)));
  }

  /** A skill that has none is described by its first line. */
  private static String description(FrontMatter front) {
    String given = (front.text("description") + " " + front.text("when-to-use")).strip();
    return Excerpt.abbreviate(
        given.isEmpty()
            ? front.body().strip().lines().findFirst().orElse("").replaceFirst("^#+\\s*", "")
            : given,
        MAX_DESCRIPTION_CHARS);
  }
}
