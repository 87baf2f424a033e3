package dev.midturn.terminal;

import dev.midturn.terminal.agent.AwaitedAnswers;
import dev.midturn.terminal.agent.PermissionPrompt;
import dev.midturn.terminal.agent.QueuedDraft;
import dev.midturn.terminal.agent.QueuedInput;
import dev.midturn.terminal.agent.SessionFacts;
import dev.midturn.terminal.agent.TurnTracker;
import dev.midturn.terminal.editor.CompletionMenu;
import dev.midturn.terminal.editor.FileMentions;
import dev.midturn.terminal.editor.InputEditor;
import dev.midturn.terminal.overlay.OverlaySlot;
import dev.midturn.terminal.transcript.TranscriptView;
import java.util.List;

/** The parts that keys change and that the panel shows. All belong to the loop's thread. */
record TerminalState(
    TranscriptView transcript,
    TurnTracker turn,
    SessionFacts facts,
    AwaitedAnswers answers,
    PermissionPrompt permission,
    OverlaySlot overlays,
    InputEditor editor,
    QueuedDraft queuedDraft,
    CompletionMenu completions,
    FileMentions mentions) {
  List<QueuedInput> waiting() {
    return turn.queue().waiting(transcript::isRunning);
  }
}
