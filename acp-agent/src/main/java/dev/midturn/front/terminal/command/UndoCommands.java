package dev.midturn.front.terminal.command;

import static java.util.stream.Collectors.joining;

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
  private static final Pattern TARGET = Pattern.compile("(?:(\\d{1,9})(\\s+--keep-files)?)?");

  public List<LocalCommand> commands() {
    return List.of(
        new LocalCommand(
            "undo",
            null,
            "Take back your last message, and the changes to files since",
            none -> undo(),
            any -> isOwn("undo")),
        new LocalCommand(
            "rewind",
            "[N [--keep-files]]",
            "Go back to just before one of your messages",
            this::rewind,
            any -> isOwn("rewind")));
  }

  /** Over zcoder's protocol a midturn server still has them, as prompts that hand nothing back. */
  private boolean isOwn(String name) {
    return client.serves("session/rewind") || !facts.hasCommand(name);
  }

  private void undo() throws NotSent {
    requirePossible();
    goBack(null, true);
  }

  private void rewind(String arguments) throws NotSent {
    requirePossible();
    Matcher target = TARGET.matcher(arguments);
    if (!target.matches()) {
      throw new NotSent("/rewind takes a message's number, and then --keep-files if you like.");
    }
    answers.await(
        client.extension(MidturnInput.class).rewindPoints(new SessionRef(turn.session())),
        listed -> {
          List<MidturnInput.RewindPoint> points = listed.points();
          int number = target.group(1) == null ? 0 : Integer.parseInt(target.group(1));
          if (points.isEmpty()) {
            transcript.notice(Style.FAINT, "There is no message to go back to.");
          } else if (number >= 1 && number <= points.size()) {
            goBack(points.get(number - 1).messageId(), target.group(2) == null);
          } else {
            pick(points, arguments.isEmpty() ? "" : "There is no message " + number + ".");
          }
        });
  }

  private void pick(List<MidturnInput.RewindPoint> points, String note) {
    List<Picker.Item<MessageId>> items = new ArrayList<>();
    for (int number = points.size(); number > 0; number--) {
      MidturnInput.RewindPoint point = points.get(number - 1);
      items.add(new Picker.Item<>(point.messageId(), number + ". " + point.text(), ""));
    }
    overlays.open(
        new Picker<MessageId>("Rewind to before")
            .show(items)
            .note(note)
            .on(Key.Action.ENTER, "enter with the files", message -> goBack(message, true))
            .on(Key.Action.TAB, "tab conversation only", message -> goBack(message, false)));
  }

  private void goBack(@Nullable MessageId message, boolean files) {
    answers.await(
        client
            .extension(MidturnInput.class)
            .rewind(new MidturnInput.Rewind(turn.session(), message, files)),
        rewound -> editor.prepend(typed(rewound.prompt())));
  }

  /** Its mentions attach the files again. */
  private static String typed(List<ContentBlock> message) {
    return message.stream()
        .flatMap(
            block ->
                block instanceof ContentBlock.Text words ? Stream.of(words.text()) : Stream.empty())
        .collect(joining("\n"));
  }

  private void requirePossible() throws NotSent {
    if (!client.serves("session/rewind")) {
      throw new NotSent(ZcoderLimits.lacks("undo"));
    }
    turn.requireIdle();
  }
}
