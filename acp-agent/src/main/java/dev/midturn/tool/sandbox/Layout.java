package dev.midturn.tool.sandbox;

import dev.midturn.tool.sandbox.FileRules.Access;
import dev.midturn.tool.sandbox.FileRules.Rule;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * The folders that the sandbox brings of its own, and the names by which commands know them.
 *
 * @param userHome the real path of the user's home folder
 * @param ownHome what commands find in its place
 */
record Layout(Enforcer enforcer, Keeper keeper, Path userHome, Path ownHome) {
  static final Path TEMP = Path.of("/tmp");
  private static final Path OWN = Path.of("/run/midturn");

  /** The rules that every command starts from: the system's folders, and the sandbox's own. */
  FileRules baseRules() {
    FileRules rules = new FileRules();
    enforcer.systemFolders().forEach(folder -> rules.reveal(Path.of(folder)));
    rules.substitute(TEMP, Access.WRITE, keeper.temp());
    rules.substitute(Path.of("/var/tmp"), Access.WRITE, keeper.temp());
    rules.substitute(OWN.resolve("files"), Access.READ, keeper.files());
    rules.substitute(OWN.resolve("requests"), Access.WRITE, keeper.requests());
    rules.substitute(userHome, Access.WRITE, ownHome);
    return rules;
  }

  Rule homeRule() {
    return new Rule(userHome, Access.WRITE, ownHome);
  }

  Path home() {
    return enforcer.nameOf(userHome, ownHome);
  }

  Path temp() {
    return enforcer.nameOf(TEMP, keeper.temp());
  }

  /** The name of one of the keeper's files or folders. */
  Path nameOf(Path keepers) {
    return enforcer.nameOf(OWN.resolve(keeper.folder().relativize(keepers)), keepers);
  }

  /** A real file with {@code text}, which commands can read under {@link #nameOf}. */
  Path fileOf(String text) throws IOException {
    return keeper.fileOf(text.getBytes(StandardCharsets.UTF_8));
  }

  /** Shows one of the user's caches apart from where tools write theirs, and returns its name. */
  Path showReadOnly(Path real, String name, FileRules rules) {
    Path place = OWN.resolve("user-caches").resolve(name);
    rules.substitute(place, Access.READ, real);
    return enforcer.nameOf(place, real);
  }
}
