package dev.midturn.session.command;

import static java.util.stream.Collectors.joining;

import dev.midturn.port.Excerpt;
import dev.midturn.port.Jobs;
import dev.midturn.port.Markdown;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** {@code /jobs}: lists and stops the commands that run in the background. */
final class JobsSlashCommand {
  private static final int MAX_COMMAND_CHARS = 100;

  private JobsSlashCommand() {}

  static String run(Jobs jobs, String arguments) {
    String[] words = arguments.split("\\s+", -1);
    if (arguments.isEmpty()) {
      List<Jobs.Job> all = jobs.all();
      return all.isEmpty() ? "There are no jobs." : listing(all, job -> job.state());
    } else if (words.length != 2 || !words[0].equals("stop")) {
      return "Use `/jobs`, `/jobs stop ID` or `/jobs stop all`.";
    }
    List<Jobs.Job> stopped = new ArrayList<>();
    for (Jobs.Job job : jobs.all()) {
      if ((words[1].equals("all") || words[1].equals(String.valueOf(job.id())))
          && jobs.stop(job.id())) {
        stopped.add(job);
      }
    }
    return stopped.isEmpty()
        ? "No such job is running. `/jobs` lists them."
        : listing(stopped, job -> "Stopped.");
  }

  private static String listing(List<Jobs.Job> jobs, Function<Jobs.Job, String> state) {
    return Markdown.fenced(
        jobs.stream()
            .map(
                job ->
                    job.id()
                        + "  "
                        + Excerpt.firstLine(job.command(), MAX_COMMAND_CHARS)
                        + "\n   "
                        + state.apply(job))
            .collect(joining("\n")));
  }
}
