package dev.midturn.front.terminal.command;

import dev.midturn.front.terminal.agent.AwaitedAnswers;
import dev.midturn.front.terminal.agent.SessionFacts;
import dev.midturn.front.terminal.agent.TurnTracker;
import dev.midturn.front.terminal.agent.ZcoderLimits;
import dev.midturn.front.terminal.editor.InputEditor;
import dev.midturn.front.terminal.editor.NotSent;
import dev.midturn.front.terminal.overlay.OverlaySlot;
import dev.midturn.front.terminal.overlay.Picker;
import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.transcript.TranscriptView;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.MessageId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code /undo} and {@code /rewind}, which hand the message back to the editor. The agent itself
 * reports what became of the files, and answers {@code /redo}.
 */
public record UndoCommands(
    AgentClient client,
    AwaitedAnswers answers,
    TurnTracker turn,
    SessionFacts facts,
    OverlaySlot overlays,
    InputEditor editor,
    TranscriptView transcript) {
  private static final Pattern TARGET = Pattern.compile("(\\d{1,9})?\\s*(--\\S+)?");
  private static final int MAX_NAMED = 40;

  /** Which changes to files go back with the conversation. */
  private enum Scope {
    ALL("--all", "All of it", "copies are kept"),
    EDITS("--edits", "Only the file tools' edits", "what changed during commands stays"),
    NONE("--keep-files", "No files", "only the conversation goes back");

    private final String flag;
    private final String label;
    private final String detail;

    Scope(String flag, String label, String detail) {
      this.flag = flag;
      this.label = label;
      this.detail = detail;
    }
  }

  public List<LocalCommand> commands() {
    return List.of(
        new LocalCommand(
            "undo",
            "[--all | --edits | --keep-files]",
            "Take back your last message, and the changes to files since",
            this::undo,
            any -> isOwn("undo")),
        new LocalCommand(
            "rewind",
            "[N [--all | --edits | --keep-files]]",
            "Go back to just before one of your messages",
            this::rewind,
            any -> isOwn("rewind")));
  }

  /**
   * For a guest, and over zcoder's protocol, midturn has them as prompts that hand nothing back.
   */
  private boolean isOwn(String name) {
    return (client.serves("session/rewind") && !facts.isGuest()) || !facts.hasCommand(name);
  }

  private void undo(String arguments) throws NotSent {
    requirePossible();
    goBack(null, arguments.isEmpty() ? null : scopeOf(arguments));
  }

  private void rewind(String arguments) throws NotSent {
    requirePossible();
    Matcher target = TARGET.matcher(arguments);
    if (!target.matches()) {
      throw new NotSent("/rewind takes a message's number, and then a flag if you like.");
    }
    Scope scope = target.group(2) == null ? null : scopeOf(target.group(2));
    answers.await(
        client.extension(MidturnInput.class).rewindPoints(new SessionRef(turn.session())),
        listed -> {
          List<MidturnInput.RewindPoint> points = listed.points();
          int number = target.group(1) == null ? 0 : Integer.parseInt(target.group(1));
          if (points.isEmpty()) {
            transcript.notice(Style.FAINT, "There is no message to go back to.");
          } else if (number >= 1 && number <= points.size()) {
            goBack(points.get(number - 1).messageId(), scope);
          } else {
            pick(
                points,
                scope,
                target.group(1) == null ? "" : "There is no message " + number + ".");
          }
        });
  }

  private void pick(List<MidturnInput.RewindPoint> points, @Nullable Scope scope, String note) {
    List<Picker.Item<MessageId>> items = new ArrayList<>();
    for (int number = points.size(); number > 0; number--) {
      MidturnInput.RewindPoint point = points.get(number - 1);
      items.add(new Picker.Item<>(point.messageId(), number + ". " + point.text(), ""));
    }
    overlays.open(
        new Picker<MessageId>("Rewind to before")
            .show(items)
            .note(note)
            .on(Key.Action.ENTER, "enter with the files", message -> goBack(message, scope))
            .on(Key.Action.TAB, "tab conversation only", message -> goBack(message, Scope.NONE)));
  }

  private static Scope scopeOf(String flag) throws NotSent {
    return Stream.of(Scope.values())
        .filter(scope -> scope.flag.equals(flag))
        .findFirst()
        .orElseThrow(
            () ->
                new NotSent(
                    "An undo takes --all, --edits or --keep-files. /rewind goes further back."));
  }

  /** Without a {@code scope}, the user chooses one if commands have changed files. */
  private void goBack(@Nullable MessageId message, @Nullable Scope scope) {
    MidturnInput agent = client.extension(MidturnInput.class);
    if (scope == null && client.serves("session/rewind_preview")) {
      answers.await(
          agent.rewindPreview(new MidturnInput.MessageRef(turn.session(), message)),
          preview -> {
            if (preview.byCommands().isEmpty()) {
              goBack(message, Scope.ALL);
            } else {
              ask(message, preview);
            }
          });
    } else {
      Boolean commands = scope == Scope.EDITS ? Boolean.FALSE : null;
      if (commands != null && !client.serves("session/rewind_preview")) {
        transcript.notice(Style.FAINT, "This server cannot take back only the edits.");
        return;
      }
      answers.await(
          agent.rewind(
              new MidturnInput.Rewind(turn.session(), message, scope != Scope.NONE, commands)),
          // Its mentions attach the files again.
          rewound -> editor.prepend(ContentBlock.typed(rewound.prompt())));
    }
  }

  private void ask(@Nullable MessageId message, MidturnInput.RewindPreview preview) {
    list(
        "Changed while commands ran, with anything that you saved meanwhile:",
        preview.byCommands());
    list("Changed by the file tools:", preview.edited());
    overlays.open(
        new Picker<Scope>("Take back")
            .show(
                Stream.of(Scope.values())
                    .map(it -> new Picker.Item<>(it, it.label, it.detail))
                    .toList())
            .on(Key.Action.ENTER, "enter choose", scope -> goBack(message, scope)));
  }

  private void list(String heading, List<String> names) {
    if (!names.isEmpty()) {
      transcript.notice(Style.STRONG, heading);
      names.stream().limit(MAX_NAMED).forEach(name -> transcript.notice(Style.PLAIN, "  " + name));
    }
    if (names.size() > MAX_NAMED) {
      transcript.notice(Style.FAINT, "  and " + (names.size() - MAX_NAMED) + " more");
    }
  }

  private void requirePossible() throws NotSent {
    if (!client.serves("session/rewind")) {
      throw new NotSent(ZcoderLimits.lacks("undo"));
    }
    turn.requireIdle();
  }
}
