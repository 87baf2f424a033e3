package dev.midturn.front.terminal.editor;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.content.ContentBlock;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that a text names as {@code @path} or {@code @"a path"}. A word such as
 * {@code @Override} that names no file is just a word.
 */
public final class FileMentions {
  private static final int MAX_TEXT_BYTES = 100 << 10;

  /** The most that one message may attach. As Base64 it still fits in one frame. */
  private static final int MAX_TOTAL_BYTES = 20 << 20;

  /** Only this many mentions are considered, because each is looked up on disk at every key. */
  private static final int MAX_WORDS = 200;

  private static final Pattern MENTION =
      Pattern.compile("(?<![^\\s(])@(?:\"([^\"\\n]{1,1000})\"|(\\S{1,1000}))");
  private static final Pattern CLOSING_PUNCTUATION = Pattern.compile("(?:'s)?[.,;:!?)]{0,4}$");
  private static final Map<String, String> IMAGE_TYPES =
      Map.of(
          "png", "image/png",
          "jpg", "image/jpeg",
          "jpeg", "image/jpeg",
          "gif", "image/gif",
          "webp", "image/webp");

  private record Mention(String name, Path path) {}

  private final LocalFiles files;
  private final boolean remote;

  /** The images that came from the clipboard, by the words that stand for them in a text. */
  private final Map<String, ContentBlock.Image> pasted = new LinkedHashMap<>();

  private String lastText = "";
  private List<String> lastNames = List.of();

  /** {@code remote} if the agent cannot read a file of this machine by its path. */
  public FileMentions(LocalFiles files, boolean remote) {
    this.files = files;
    this.remote = remote;
  }

  /** How to write {@code name} as a mention. */
  static String of(String name) {
    return name.chars().anyMatch(Character::isWhitespace) ? "@\"" + name + "\"" : "@" + name;
  }

  /** The files that would go with {@code text}. */
  public List<String> names(String text) {
    if (!text.equals(lastText)) {
      lastText = text;
      lastNames = Stream.concat(pastedIn(text), find(text).stream().map(Mention::name)).toList();
    }
    return lastNames;
  }

  /**
   * A terminal pastes the path of an image that is dropped on it. Any other text stays as it is.
   */
  public String fromPaste(String text) {
    String name = text.strip().replaceFirst("^'(.*)'$", "$1").replace("\\ ", " ");
    return name.startsWith("/") && imageType(name) != null && existing(name) != null
        ? of(name) + " "
        : text;
  }

  /** Keeps an image for this run, and gives the words that attach it. */
  public String add(ContentBlock.Image image) {
    String words = "[image " + (pasted.size() + 1) + "]";
    pasted.put(words, image);
    lastText = "";
    return words;
  }

  /** The blocks that follow {@code text} in its message. */
  public List<ContentBlock> attachments(String text) throws NotSent {
    List<ContentBlock> blocks = new ArrayList<>();
    long bytes = 0;
    for (String words : pastedIn(text).toList()) {
      ContentBlock.Image image = requireNonNull(pasted.get(words));
      bytes += image.data().length() * 3L / 4;
      requireRoom(bytes, words);
      blocks.add(image);
    }
    for (Mention mention : find(text)) {
      try {
        String withheld = whyNotAttached(mention);
        bytes += withheld == null ? Files.size(mention.path()) : 0;
        requireRoom(bytes, mention.name());
        blocks.add(withheld == null ? content(mention) : link(mention, withheld));
      } catch (IOException e) {
        String cause = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
        throw new NotSent(mention.name() + " cannot be read: " + cause + ".");
      }
    }
    return blocks;
  }

  private static void requireRoom(long bytes, String name) throws NotSent {
    if (bytes > MAX_TOTAL_BYTES) {
      throw new NotSent(name + " takes the attachments over the limit of 20 MiB.");
    }
  }

  /** A mention may have come with pasted text, so it is not consent to send a secret. */
  private @Nullable String whyNotAttached(Mention mention) throws IOException {
    if (!Files.isRegularFile(mention.path())) {
      return "is not a file";
    } else if (files.isPrivate(mention.path())) {
      return "may hold secrets";
    }
    return imageType(mention.name()) == null && Files.size(mention.path()) > MAX_TEXT_BYTES
        ? "is over 100 KiB"
        : null;
  }

  private ContentBlock content(Mention mention) throws IOException, NotSent {
    String uri = mention.path().toUri().toString();
    String type = imageType(mention.name());
    if (type != null) {
      String data = Base64.getEncoder().encodeToString(Files.readAllBytes(mention.path()));
      return new ContentBlock.Image(data, type, uri);
    }
    Optional<String> text = files.text(mention.path());
    return text.isEmpty()
        ? link(mention, "is neither Unicode text nor an image")
        : new ContentBlock.Resource(
            new ContentBlock.Resource.Contents(uri, null, text.get(), null));
  }

  private ContentBlock link(Mention mention, String why) throws NotSent {
    if (remote) {
      throw new NotSent(
          mention.name()
              + " "
              + why
              + ", so it is not uploaded. Without the @ it names a path on the server.");
    }
    return new ContentBlock.ResourceLink(mention.path().toUri().toString(), mention.name(), null);
  }

  /** A command is one block of text, so it has no attachments. */
  private static boolean isCommand(String text) {
    return text.startsWith("!") || SlashWord.in(text) != null;
  }

  private Stream<String> pastedIn(String text) {
    return pasted.keySet().stream().filter(words -> !isCommand(text) && text.contains(words));
  }

  private List<Mention> find(String text) {
    if (text.indexOf('@') < 0 || isCommand(text)) {
      return List.of();
    }
    Map<Path, Mention> found = new LinkedHashMap<>();
    for (MatchResult word : MENTION.matcher(text).results().limit(MAX_WORDS).toList()) {
      String name = requireNonNullElse(word.group(1), word.group(2));
      Mention mention = existing(name);
      if (mention == null && word.group(1) == null) {
        mention = existing(CLOSING_PUNCTUATION.matcher(name).replaceFirst(""));
      }
      if (mention != null) {
        found.putIfAbsent(mention.path(), mention);
      }
    }
    return List.copyOf(found.values());
  }

  private @Nullable Mention existing(String name) {
    try {
      Path path = files.resolve(name);
      return name.codePoints().anyMatch(Character::isLetterOrDigit) && Files.exists(path)
          ? new Mention(name, path)
          : null;
    } catch (InvalidPathException e) {
      return null;
    }
  }

  private static @Nullable String imageType(String name) {
    return IMAGE_TYPES.get(name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT));
  }
}
