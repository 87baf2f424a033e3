package dev.midturn.front.terminal.editor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.io.Desktop;
import dev.midturn.io.Programs;
import dev.midturn.port.AbortSignal;
import dev.midturn.protocol.content.ContentBlock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The desktop's clipboard, through the programs that each system has for it. Its methods block. */
public final class Clipboard {
  private static final int MAX_IMAGE_BYTES = 20 << 20;

  /** A program that owns the clipboard can hang. */
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private static final List<String> IMAGE_TYPES =
      List.of("image/png", "image/jpeg", "image/webp", "image/gif");
  private static final String NO_IMAGE = "The clipboard holds no image.";
  private static final Pattern APPLE_DATA = Pattern.compile("PNGf(\\p{XDigit}++)");

  private final Map<String, String> env;
  private final Programs programs;

  /** No program is taken from the {@code writable} folders, where a command could have put it. */
  public Clipboard(Map<String, String> env, List<Path> writable) {
    this.env = env;
    this.programs = new Programs(Path.of("/"), env, writable);
  }

  /** The exception's message is for the user. */
  public ContentBlock.Image image() throws IOException {
    List<Desktop> desktops = Desktop.of(env);
    if (desktops.isEmpty()) {
      throw new IOException(
          "There is no clipboard here, as over SSH. Copy the image here, and attach it with @.");
    }
    Desktop desktop =
        desktops.stream()
            .filter(it -> programs.find(reader(it)).isPresent())
            .findFirst()
            .orElseThrow(
                () ->
                    new IOException(
                        "Pasting an image needs "
                            + (desktops.get(0) == Desktop.WAYLAND
                                ? "wl-clipboard"
                                : reader(desktops.get(0)))
                            + "."));
    return switch (desktop) {
      case MAC -> fromAppleScript();
      case WAYLAND -> firstOffered("wl-paste --list-types", "wl-paste --no-newline --type ");
      case X11 ->
          firstOffered(
              "xclip -selection clipboard -o -t TARGETS", "xclip -selection clipboard -o -t ");
    };
  }

  /**
   * Copies through the desktop, and else through tmux, which by default passes no OSC 52 on. False
   * if neither has taken it.
   */
  public boolean copy(String text) {
    Stream<String> tmux = Stream.of("tmux load-buffer -w -").filter(any -> env.containsKey("TMUX"));
    return Stream.concat(Desktop.of(env).stream().map(Clipboard::writer), tmux)
        .anyMatch(writer -> write(writer, text));
  }

  private static String reader(Desktop desktop) {
    return switch (desktop) {
      case MAC -> "osascript";
      case WAYLAND -> "wl-paste";
      case X11 -> "xclip";
    };
  }

  private static String writer(Desktop desktop) {
    return switch (desktop) {
      case MAC -> "pbcopy";
      case WAYLAND -> "wl-copy";
      case X11 -> "xclip -selection clipboard";
    };
  }

  /**
   * The types are listed first, because an owner may answer a request for any type with its text.
   */
  private ContentBlock.Image firstOffered(String list, String get) throws IOException {
    List<String> offered = new String(read(words(list), MAX_IMAGE_BYTES), UTF_8).lines().toList();
    String type =
        IMAGE_TYPES.stream()
            .filter(offered::contains)
            .findFirst()
            .orElseThrow(() -> new IOException(NO_IMAGE));
    return imageOf(read(words(get + type), MAX_IMAGE_BYTES), type);
  }

  /** AppleScript prints the bytes in hexadecimal, after the name of their class. */
  private ContentBlock.Image fromAppleScript() throws IOException {
    byte[] printed =
        read(List.of("osascript", "-e", "the clipboard as «class PNGf»"), 2 * MAX_IMAGE_BYTES);
    Matcher data = APPLE_DATA.matcher(new String(printed, UTF_8));
    return imageOf(data.find() ? HexFormat.of().parseHex(data.group(1)) : new byte[0], "image/png");
  }

  private static ContentBlock.Image imageOf(byte[] bytes, String type) throws IOException {
    if (bytes.length == 0) {
      throw new IOException(NO_IMAGE);
    }
    return new ContentBlock.Image(Base64.getEncoder().encodeToString(bytes), type, null);
  }

  private byte[] read(List<String> command, int maxBytes) throws IOException {
    try {
      Programs.Result result =
          programs.run(command, new byte[0], maxBytes, TIMEOUT, new AbortSignal());
      return result.status() == 0 ? result.bytes() : new byte[0];
    } catch (Programs.TooMuchOutput e) {
      throw new IOException("The image in the clipboard is over the limit of 20 MiB.", e);
    }
  }

  /** These programs leave a child behind, which serves the text and would keep a pipe open. */
  private boolean write(String command, String text) {
    try {
      byte[] input = text.getBytes(UTF_8);
      return programs.run(words(command), input, 0, TIMEOUT, new AbortSignal()).status() == 0;
    } catch (IOException missingOrFailed) {
      return false;
    }
  }

  private static List<String> words(String command) {
    return List.of(command.split(" "));
  }
}
