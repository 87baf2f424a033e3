package dev.midturn.front.shared;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.io.Folders;
import dev.midturn.protocol.dialect.MidturnInput.ExportFormat;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The file that {@code /export} writes. Its name decides the format. */
public record ExportFile(Path path) {
  /**
   * A leading {@code ~/} is read as a shell does. With no {@code name} it is named after the
   * session.
   */
  public static ExportFile in(Path folder, String name, SessionId session) {
    String chosen = name.isEmpty() ? "midturn-" + session + ".md" : name;
    String home = System.getenv().getOrDefault("HOME", "~");
    return new ExportFile(folder.resolve(Folders.expandHome(chosen, home)).normalize());
  }

  public ExportFormat format() {
    return path.toString().matches("(?is).*\\.html?") ? ExportFormat.HTML : ExportFormat.MARKDOWN;
  }

  /** It replaces no file. The exception's message is for the user. */
  public void save(String text) throws IOException {
    try {
      Files.write(path, text.getBytes(UTF_8), StandardOpenOption.CREATE_NEW);
    } catch (FileAlreadyExistsException e) {
      throw new IOException(path + " exists, and is unchanged. Give /export another name.", e);
    } catch (NoSuchFileException e) {
      throw new IOException("Not saved: there is no folder " + path.getParent() + ".", e);
    } catch (IOException e) {
      throw new IOException("Not saved: " + e, e);
    }
  }
}
