package dev.midturn.it.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.model.Exchange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;

class PastingIT extends AtTerminal {
  private static final String CTRL_V = "\026";
  private static final String PIXEL =
      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

  @Test
  void anImageFromTheClipboardAndAFoldedPasteReachTheModelWhole() throws IOException {
    Path programs = stage.folder("programs");
    Path types = Files.writeString(programs.resolve("types"), "UTF8_STRING\n");
    Path xclip =
        Files.writeString(
            programs.resolve("xclip"),
            "#!/bin/sh\ncase $5 in TARGETS) cat %s;; *) echo %s | base64 -d;; esac\n"
                .formatted(types, PIXEL));
    Files.setPosixFilePermissions(xclip, PosixFilePermissions.fromString("rwx------"));
    stage.environment().put("PATH", programs + ":" + System.getenv("PATH"));
    stage.environment().put("DISPLAY", ":0");
    stage.environment().remove("WAYLAND_DISPLAY");
    PseudoTerminal terminal = open();
    String log = "a line\n".repeat(30) + "the end";

    terminal.press(CTRL_V);
    terminal.awaitText("holds no image");
    Files.writeString(types, "TARGETS\nimage/png\n");
    terminal.press(CTRL_V + "\033[200~" + log + "\033[201~");
    terminal.awaitEditor("[image 1] [31 lines pasted]");
    terminal.press(PseudoTerminal.ENTER);

    Exchange sent = model.next();
    assertThat(sent.request().allText()).contains("[image 1] " + log);
    assertThat(sent.request().body().toString()).contains("data:image/png;base64," + PIXEL);
  }
}
