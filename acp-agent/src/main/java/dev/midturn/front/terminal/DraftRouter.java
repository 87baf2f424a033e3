package dev.midturn.front.terminal;

import dev.midturn.front.terminal.agent.InputSender;
import dev.midturn.front.terminal.agent.QueueActions;
import dev.midturn.front.terminal.agent.QueuedDraft;
import dev.midturn.front.terminal.agent.SessionSwitcher;
import dev.midturn.front.terminal.command.CommandCatalog;
import dev.midturn.front.terminal.command.LocalCommand;
import dev.midturn.front.terminal.editor.FileMentions;
import dev.midturn.front.terminal.editor.InputEditor;
import dev.midturn.front.terminal.editor.NotSent;
import dev.midturn.front.terminal.editor.SlashWord;
import dev.midturn.protocol.content.ContentBlock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Decides what the draft is when it is sent: a command of the terminal's, input for the agent, or
 * new words for an input that waits.
 */
record DraftRouter(
    InputEditor editor,
    CommandCatalog commands,
    FileMentions mentions,
    SessionSwitcher sessions,
    InputSender sender,
    QueueActions changes,
    QueuedDraft queuedDraft,
    Consumer<String> sent) {
  void send(boolean followUp) {
    String text = editor.text();
    if (text.isBlank() && !queuedDraft.isOpen()) {
      if (!followUp) {
        changes.hurry();
      }
      return;
    }
    editor.forgetProblem();
    try {
      if (queuedDraft.isOpen()) {
        queuedDraft.save(attachments(text), () -> sent.accept(text));
        return;
      }
      SlashWord word = SlashWord.in(text);
      Optional<LocalCommand> local =
          word == null
              ? Optional.empty()
              : commands.local(word.name()).filter(own -> own.takes().test(word.arguments()));
      if (word != null && local.isPresent()) {
        run(local.get(), word.arguments());
        return;
      } else if (word != null) {
        commands.check(word.name());
      }
      sender.send(word == null ? "" : word.name(), attachments(text), followUp);
      sent.accept(text);
    } catch (NotSent refusal) {
      editor.refuse("Not sent: " + refusal.getMessage());
    }
  }

  private void run(LocalCommand command, String arguments) throws NotSent {
    if (command.hint() == null && !arguments.isEmpty()) {
      throw new NotSent("/" + command.name() + " takes no text after it.");
    }
    command.action().run(arguments);
    editor.clear();
  }

  private List<ContentBlock> attachments(String text) throws NotSent {
    List<ContentBlock> attachments = mentions.attachments(text);
    if (!attachments.isEmpty() && !sessions.takesAttachments()) {
      throw new NotSent("zcoder's protocol carries only text. Leave out the @ or the image.");
    }
    return attachments;
  }
}
