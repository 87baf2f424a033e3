package dev.midturn.terminal;

import dev.midturn.terminal.agent.AwaitedAnswers;
import dev.midturn.terminal.agent.PermissionPrompt;
import dev.midturn.terminal.agent.SessionFacts;
import dev.midturn.terminal.agent.TurnTracker;
import dev.midturn.terminal.editor.CompletionMenu;
import dev.midturn.terminal.editor.FileMentions;
import dev.midturn.terminal.editor.InputEditor;
import dev.midturn.terminal.overlay.OverlaySlot;
import dev.midturn.terminal.transcript.TranscriptView;

/** The parts that keys change and that the panel shows. All belong to the loop's thread. */
record TerminalState(
    TranscriptView transcript,
    TurnTracker turn,
    SessionFacts facts,
    AwaitedAnswers answers,
    PermissionPrompt permission,
    OverlaySlot overlays,
    InputEditor editor,
    CompletionMenu completions,
    FileMentions mentions) {}
