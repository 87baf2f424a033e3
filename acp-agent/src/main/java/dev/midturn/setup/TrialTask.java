package dev.midturn.setup;

import dev.midturn.Midturn;
import dev.midturn.inbox.Submission;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Workspace;
import dev.midturn.session.Budgets;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import dev.midturn.session.Session;
import dev.midturn.session.SessionConfig;
import dev.midturn.session.SessionHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A small real task for the model: read a file and name its word, and on the way take a steer. */
final class TrialTask {
  private static final String FILE_WORD = "marzipan";
  private static final String STEER_WORD = "pineapple";
  private static final Budgets SMALL = new Budgets(6, null, null, null);

  /** A longer wait for a retry ends the check, because a user is waiting to hear what is wrong. */
  private static final int MAX_WAIT_SECONDS = 5;

  private final Path scratch;
  private final StringBuilder answer = new StringBuilder();
  private final AtomicBoolean steered = new AtomicBoolean();
  private volatile boolean wordRead;
  private volatile String lastNotice = "";
  private volatile @Nullable String error;

  TrialTask(Path scratch) {
    this.scratch = scratch;
  }

  /** Runs the whole task, and judges it as far as its tool call. */
  String runUntilAnswered(Midturn midturn) throws Doctor.Finding, IOException {
    Path workspace = Files.createDirectory(scratch.resolve("workspace"));
    Files.writeString(workspace.resolve("word.txt"), FILE_WORD + "\n");
    SessionConfig readOnly =
        new SessionConfig(ApprovalPolicy.NONE, SMALL, midturn.config().limits(), null);
    try (SessionHost host =
        midturn.withStore(scratch.resolve("store")).withConfig(readOnly).open()) {
      Session session = host.create(Workspace.at(workspace));
      session.subscribe(event -> follow(event.body(), session));
      Outcome outcome =
          session
              .send("Read word.txt with the read_file tool, then tell me the word in it.")
              .outcome()
              .join();
      error = error == null ? outcome.error() : error;
    }
    if (!wordRead) {
      throw new Doctor.Finding(
          error == null
              ? "The model did not read the file that it was asked to. It has to support tool calls."
                  + quoted()
              : error);
    }
    return "the model read a file";
  }

  String checkSteer() throws Doctor.Finding {
    String words = answer.toString().toLowerCase(Locale.ROOT);
    if (error != null) {
      throw new Doctor.Finding(error);
    } else if (!words.contains(FILE_WORD)) {
      throw new Doctor.Finding(
          "The answer lacks the file's word, so the server may drop tool results." + quoted());
    } else if (!words.contains(STEER_WORD)) {
      throw new Doctor.Finding("The answer lacks the word that a steer asked for." + quoted());
    }
    return "the answer follows a message that was sent during the call";
  }

  private void follow(Event.Body event, Session session) {
    if (event instanceof Event.ToolStarted && steered.compareAndSet(false, true)) {
      var unused =
          session.submit(Submission.steer("End your answer with the word " + STEER_WORD + "."));
    } else if (event instanceof Event.ToolFinished tool) {
      wordRead = wordRead || tool.output().contains(FILE_WORD);
    } else if (event instanceof Event.TextDelta delta) {
      answer.append(delta.text());
    } else if (event instanceof Event.Notice notice) {
      lastNotice = notice.text();
    } else if (event instanceof Event.RetryCountdown wait && wait.seconds() > MAX_WAIT_SECONDS) {
      error = lastNotice;
      session.cancel();
    }
  }

  private String quoted() {
    return answer.isEmpty() ? "" : " It said: " + Excerpt.firstLine(answer.toString(), 200);
  }
}
