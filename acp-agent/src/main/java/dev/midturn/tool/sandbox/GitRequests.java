package dev.midturn.tool.sandbox;

import static java.util.Objects.requireNonNull;

import dev.midturn.git.ObjectFiles;
import dev.midturn.port.Excerpt;
import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.file.Places;
import dev.midturn.tool.process.Questions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Does for git what it cannot do in the sandbox: it keeps a branch's settings in the read-only
 * config, signs, and releases packs. Commands find the script {@code git.sh} first on their PATH,
 * which sends the requests.
 *
 * <p>A request is a symbolic link {@code NAME.request} whose target is its text, and so is the
 * answer. Unlike a file, which a command could swap for a pipe, a link can always be read at once.
 */
final class GitRequests {
  private static final String SUFFIX = ".request";
  private static final int MAX_QUOTED_CHARS = 200;

  private final Layout layout;
  private final HostPrograms programs;
  private final RunningCommands commands;
  private final CommitSigner signer;
  private final ReentrantLock serving = new ReentrantLock();

  GitRequests(Layout layout, HostPrograms programs, Questions questions, RunningCommands commands) {
    this.commands = commands;
    this.layout = layout;
    this.programs = programs;
    this.signer = new CommitSigner(programs, questions);
  }

  void install() throws IOException {
    String git = programs.launcher().find("git", "");
    String bash = programs.launcher().find("bash", "/bin");
    if (git != null && bash != null) {
      try (InputStream in = requireNonNull(GitRequests.class.getResourceAsStream("git.sh"))) {
        String script =
            "#!%s\ngit=%s\nrequests=%s\n%s"
                .formatted(
                    bash,
                    quoted(git),
                    quoted(layout.nameOf(layout.keeper().requests()).toString()),
                    new String(in.readAllBytes(), StandardCharsets.UTF_8));
        Path file = Files.writeString(Files.createDirectory(bin()).resolve("git"), script);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r-x------"));
      }
    }
  }

  void putOnPath(Map<String, String> variables) {
    variables.put(
        "PATH", layout.nameOf(bin()) + ":" + variables.getOrDefault("PATH", "/usr/bin:/bin"));
  }

  /** Answers the requests that wait, unless another command's thread is doing so. */
  void serve(List<GitRepository> repositories, FileRules rules) {
    if (!serving.tryLock()) {
      return;
    }
    try (DirectoryStream<Path> requests =
        Files.newDirectoryStream(layout.keeper().requests(), "*" + SUFFIX)) {
      for (Path request : requests) {
        Path answer = Path.of(request.toString().replaceFirst("request$", "answer"));
        String text =
            Files.isSymbolicLink(request) ? Files.readSymbolicLink(request).toString() : "";
        Files.move(request, answer.resolveSibling("last"), StandardCopyOption.ATOMIC_MOVE);
        Files.createSymbolicLink(answer, Path.of(answer(text, request, repositories, rules)));
      }
    } catch (IOException | InvalidPathException e) {
      // A command has meddled with its own requests, and only it waits in vain.
    } finally {
      serving.unlock();
    }
  }

  /** The text is a repository's common folder, a verb and its arguments, one a line. */
  private String answer(
      String text, Path request, List<GitRepository> repositories, FileRules rules) {
    List<String> words = text.lines().toList();
    try {
      GitRepository repository =
          repositories.stream()
              .filter(it -> words.size() > 1 && commonFolder(it).toString().equals(words.get(0)))
              .filter(it -> rules.at(commonFolder(it)) == FileRules.Access.WRITE)
              .findFirst()
              .orElseThrow(() -> new IOException("this repository cannot be changed from here"));
      switch (words.get(1)) {
        case "failed" ->
            commands.note(
                "`git config %s` failed, because the sandbox keeps the repository's config read-only. If the task needs it, run that with outside_sandbox."
                    .formatted(Excerpt.firstLine(words.get(words.size() - 1), MAX_QUOTED_CHARS)));
        case "repack" -> releasePacks(commonFolder(repository), rules);
        case "may-sign" -> signer.requireConsent(repository);
        case "sign" ->
            signer.sign(
                repository,
                request.toString().replaceFirst("request$", ""),
                layout.keeper().folder());
        default ->
            new BranchSettings(commonFolder(repository), programs)
                .change(words.subList(1, words.size()), layout.keeper().folder());
      }
      return "ok";
    } catch (IOException e) {
      return String.valueOf(e.getMessage());
    }
  }

  /**
   * The packs that undo shares are read-only mounts, which git could neither remove nor replace.
   * Renaming a copy over each lifts its mount, and leaves the old file to undo.
   */
  private static void releasePacks(Path gitFolder, FileRules rules) throws IOException {
    Path packs = gitFolder.resolve("objects/pack");
    for (FileRules.Rule rule : rules.inOrder()) {
      if (packs.equals(rule.path().getParent()) && ObjectFiles.isSharedPack(rule.path(), 0)) {
        ObjectFiles.unshare(rule.path());
      }
    }
  }

  private Path bin() {
    return layout.keeper().files().resolve("bin");
  }

  private static Path commonFolder(GitRepository repository) {
    return Places.realOrSame(repository.commonFolder());
  }

  private static String quoted(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
