package dev.midturn.front.web;

import io.nayuki.qrcodegen.QrCode;

/** Draws a QR code for a terminal, with two of its rows in each line. */
public final class QrText {
  /** Scanners need a light margin around the code. */
  private static final int MARGIN = 2;

  /** Black on white, whatever the terminal's own colours are. */
  private static final String COLOURS = "\u001b[38;5;16;48;5;231m";

  private static final String RESET = "\u001b[0m";

  private QrText() {}

  public static String of(String text) {
    QrCode code = QrCode.encodeText(text, QrCode.Ecc.LOW);
    StringBuilder lines = new StringBuilder();
    for (int y = -MARGIN; y < code.size + MARGIN; y += 2) {
      lines.append(COLOURS);
      for (int x = -MARGIN; x < code.size + MARGIN; x++) {
        lines.append(
            " ▀▄█".charAt((code.getModule(x, y) ? 1 : 0) + (code.getModule(x, y + 1) ? 2 : 0)));
      }
      lines.append(RESET).append('\n');
    }
    return lines.toString();
  }
}
