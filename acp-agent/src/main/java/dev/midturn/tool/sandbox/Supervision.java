package dev.midturn.tool.sandbox;

import dev.midturn.io.Folders;
import dev.midturn.port.AbortSignal;
import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.file.SecretFiles;
import dev.midturn.tool.process.Confinement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Looks after one sandboxed command: its servers while it runs, and what it has left behind. */
final class Supervision implements Confinement.Supervisor {
  private static final int POLLS_BETWEEN_SCANS = 3;

  /** From here up, systems hand out ports to whatever asks for any, such as a build's daemon. */
  private static final int FIRST_CHOSEN_PORT = 32768;

  private static final Pattern IN_BUILD_FOLDER = Pattern.compile(".*/(?:target|build|dist|out)/.*");

  private final OpenSandbox sandbox;
  private final RunningCommands commands;
  private final Confinement.Request request;
  private final RulePlanner.Plan plan;
  private final AutoRunSnapshot before;
  private final Set<String> homeBefore;
  private final RunningCommands.Notes meanwhile;
  private int polls;
  private volatile boolean ended;

  Supervision(
      OpenSandbox sandbox,
      Confinement.Request request,
      RulePlanner.Plan plan,
      AutoRunSnapshot before) {
    this.sandbox = sandbox;
    this.commands = sandbox.parts.commands();
    this.request = request;
    this.plan = plan;
    this.before = before;
    this.homeBefore = homeEntries();
    this.meanwhile = commands.add();
  }

  void abandon() {
    commands.remove(meanwhile);
  }

  @Override
  public void poll(Supplier<String> output) {
    sandbox.gitRequests.serve(plan.survey().repositories(), plan.rules());
    if (++polls % POLLS_BETWEEN_SCANS == 0) {
      exposeServers(output);
    }
  }

  @Override
  public String conclude(boolean failed, String output) {
    List<String> unanswered = sandbox.parts.hosts().waiting();
    commands.remove(meanwhile);
    if (polls >= POLLS_BETWEEN_SCANS) {
      var unused = sandbox.network.exposeServers(port -> false); // This frees its servers' ports.
    }
    List<String> notes = new ArrayList<>(removeForbidden());
    WorkspaceSurvey survey = sandbox.planner.survey(new AbortSignal());
    if (request.background()) {
      warnOfNewAutoRunFiles(survey);
    } else {
      notes.add(putBackAutoRunFiles(survey));
      rememberOwnKeys(survey);
    }
    ended = true;
    notes.add(noteOnHome());
    notes.addAll(meanwhile.all());
    unanswered.forEach(
        host -> notes.add("The user has not yet said whether " + host + " may be reached."));
    if (meanwhile.all().isEmpty() && unanswered.isEmpty()) {
      notes.add(
          new SandboxHint(request.command(), plan.rules(), sandbox.root, sandbox.layout.userHome())
              .of(failed, output));
    }
    return String.join(
        "",
        notes.stream().filter(note -> !note.isEmpty()).map(note -> "\n[" + note + "]").toList());
  }

  /**
   * Puts back the auto-run files that this job has made. It is called before each later command,
   * when there is a call to ask in. Returns whether this was the last time.
   */
  boolean checkJob() {
    boolean last = ended;
    String undone = putBackAutoRunFiles(sandbox.planner.survey(new AbortSignal()));
    if (!undone.isEmpty()) {
      commands.tellModelOnce(undone);
    }
    return last;
  }

  private void exposeServers(Supplier<String> output) {
    sandbox
        .network
        .exposeServers(
            port ->
                port < FIRST_CHOSEN_PORT || (request.command() + output.get()).contains("" + port))
        .forEach(
            (inside, outside) -> {
              String address = "A command's server is at http://localhost:" + outside;
              if (inside.equals(outside)) {
                commands.tellUserOnce(address);
              } else {
                commands.tellUserOnce(address + ", because port " + inside + " is taken.");
                commands.tellModelOnce(
                    "The user reaches the server on port %s at http://localhost:%s. For your commands it stays on %1$s."
                        .formatted(inside, outside));
              }
            });
  }

  private List<AutoRunCheck.Change> autoRunChanges(WorkspaceSurvey survey) throws IOException {
    List<GitRepository> old = plan.survey().repositories();
    List<Path> entries = new ArrayList<>(sandbox.planner.autoRunEntries(survey, old));
    survey.repositories().stream()
        .filter(repository -> !old.contains(repository))
        .flatMap(RepositoryRules::controlFilesOfNew)
        .forEach(entries::add);
    return sandbox.autoRun.changes(before, before.after(entries, plan.rules()));
  }

  private String putBackAutoRunFiles(WorkspaceSurvey survey) {
    String report;
    try {
      report = sandbox.autoRun.putBackUnlessAllowed(autoRunChanges(survey));
    } catch (IOException e) {
      report =
          "The files that other programs run by themselves could not be checked after a command: "
              + e;
    }
    if (!report.isEmpty()) {
      commands.tellUser(report);
    }
    return report;
  }

  /**
   * They may be the user's, and nobody can be asked just now, so they stay until the next command.
   */
  private void warnOfNewAutoRunFiles(WorkspaceSurvey survey) {
    try {
      List<AutoRunCheck.Change> changes = autoRunChanges(survey);
      if (!changes.isEmpty()) {
        commands.tellUser(
            "While a job ran, %s appeared, which other programs run by themselves."
                .formatted(sandbox.autoRun.names(changes)));
      }
    } catch (IOException e) {
      // The next command looks again, and reports that.
    }
  }

  /** A key that this command named or built is its own. Any other the user may have just saved. */
  private void rememberOwnKeys(WorkspaceSurvey survey) {
    SecretFiles secrets = sandbox.parts.secrets();
    for (Path file : survey.secrets()) {
      if (plan.rules().at(file) == FileRules.Access.WRITE
          && !plan.survey().secrets().contains(file)
          && (request.command().contains("" + file.getFileName())
              || IN_BUILD_FOLDER.matcher("/" + sandbox.root.relativize(file)).matches())) {
        secrets.writtenByAgent(file);
      }
    }
  }

  private List<String> removeForbidden() {
    List<String> notes = new ArrayList<>();
    for (Path file : plan.rules().forbidden()) {
      try {
        if (Files.deleteIfExists(file)) {
          notes.add("The sandbox does not allow " + file + ", so it was removed.");
        }
      } catch (IOException e) {
        notes.add(
            "The sandbox does not allow " + file + " and could not remove it. Tell the user.");
      }
    }
    return notes;
  }

  /** Tools keep their caches in dotted folders. Anything else was probably meant for the user. */
  private String noteOnHome() {
    Path home = sandbox.layout.ownHome();
    List<Path> made =
        homeEntries().stream()
            .filter(name -> !homeBefore.contains(name) && !name.matches("go|Library"))
            .filter(
                name ->
                    !name.startsWith(".")
                        || (request.command().contains(name)
                            && Files.isRegularFile(home.resolve(name), LinkOption.NOFOLLOW_LINKS)))
            .map(name -> Path.of("~", name))
            .toList();
    return made.isEmpty()
        ? ""
        : FileNames.list(made, home)
            + " went into the sandbox's own home folder. The user's is unchanged.";
  }

  private Set<String> homeEntries() {
    return Set.copyOf(Folders.names(sandbox.layout.ownHome()));
  }
}
