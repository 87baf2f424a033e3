package dev.midturn.front.terminal;

import dev.midturn.front.terminal.agent.AwaitedAnswers;
import dev.midturn.front.terminal.agent.ChildAgents;
import dev.midturn.front.terminal.agent.PermissionPrompt;
import dev.midturn.front.terminal.agent.QueuedDraft;
import dev.midturn.front.terminal.agent.QueuedInput;
import dev.midturn.front.terminal.agent.SessionFacts;
import dev.midturn.front.terminal.agent.TurnTracker;
import dev.midturn.front.terminal.editor.CompletionMenu;
import dev.midturn.front.terminal.editor.FileMentions;
import dev.midturn.front.terminal.editor.InputEditor;
import dev.midturn.front.terminal.overlay.OverlaySlot;
import dev.midturn.front.terminal.transcript.TranscriptView;
import java.util.List;

/** The parts that keys change and that the panel shows. All belong to the loop's thread. */
record TerminalState(
    TranscriptView transcript,
    TurnTracker turn,
    SessionFacts facts,
    ChildAgents children,
    AwaitedAnswers answers,
    PermissionPrompt permission,
    OverlaySlot overlays,
    InputEditor editor,
    QueuedDraft queuedDraft,
    CompletionMenu completions,
    FileMentions mentions) {
  List<QueuedInput> waiting() {
    return turn.queue().waiting();
  }
}
