package dev.midturn.tool.sandbox;

import static java.util.Objects.requireNonNull;

import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.sandbox.FolderSurvey.Find;
import dev.midturn.tool.sandbox.FolderSurvey.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the sandbox must guard in the workspace and the other folders that it shows whole.
 *
 * @param tops those folders
 * @param secrets the real paths of the files that look secret, less those that are known not to be
 */
record WorkspaceSurvey(List<Path> tops, List<Find> finds, List<Path> secrets) {
  Stream<Path> all(Kind kind) {
    return finds.stream().filter(find -> find.kind() == kind).map(Find::path);
  }

  List<GitRepository> repositories() {
    return all(Kind.GIT)
        .map(dotGit -> new GitRepository(requireNonNull(dotGit.getParent())))
        .toList();
  }
}
