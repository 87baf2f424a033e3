package dev.midturn.front.terminal;

import dev.midturn.concurrent.Daemons;
import dev.midturn.front.terminal.editor.Clipboard;
import dev.midturn.front.terminal.editor.InputHistory;
import dev.midturn.front.terminal.overlay.Pager;
import dev.midturn.front.terminal.overlay.Picker;
import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.protocol.content.ContentBlock;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What the keys do that open an overlay or read the clipboard. */
record Shortcuts(TerminalState state, InputHistory history, Clipboard clipboard, boolean remote) {
  void searchHistory() {
    state
        .overlays()
        .open(
            new Picker<String>("History")
                .show(
                    history.latestFirst().stream()
                        .map(text -> new Picker.Item<>(text, text, ""))
                        .toList())
                .note(remote ? "What you send to a server is not kept on this machine." : "")
                .on(Key.Action.ENTER, "enter edit", this::recall));
  }

  void showToolOutput() {
    List<Pager.Page> outputs = state.transcript().toolOutputs();
    if (outputs.isEmpty()) {
      state.transcript().notice(Style.FAINT, "No tool call has any output yet.");
    } else {
      state.overlays().open(new Pager(outputs, outputs.size() - 1, "calls"));
    }
  }

  /** Keys wait meanwhile, so the image's words land where the cursor was. */
  void pasteImage() {
    state.permission().giveUpFocus();
    CompletableFuture<ContentBlock.Image> image = Daemons.call("clipboard", clipboard::image);
    state
        .answers()
        .await(image, it -> state.editor().edit(Key.text(state.mentions().add(it) + " ")));
  }

  private void recall(String text) {
    state.permission().giveUpFocus();
    state.editor().exchange(text);
    state.completions().dismiss();
  }
}
