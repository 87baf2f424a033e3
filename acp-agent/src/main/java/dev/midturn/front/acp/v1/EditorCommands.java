package dev.midturn.front.acp.v1;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.midturn.front.acp.ConfigOptions;
import dev.midturn.front.acp.Front;
import dev.midturn.front.acp.Scope;
import dev.midturn.front.acp.SessionDiffs;
import dev.midturn.front.shared.DiffWords;
import dev.midturn.front.shared.ExportFile;
import dev.midturn.front.shared.TranscriptExport;
import dev.midturn.inbox.Refusal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Markdown;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.session.SessionHandle;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The slash commands for what the terminal and the page do with methods, and editors have no button
 * for. Only the client that asks sees the answer, and nothing of it enters the journal.
 */
record EditorCommands(Front front, SessionHandle session) {
  private static final Pattern TYPED = Pattern.compile("/([a-z]+)(?:\\s+(.*))?", Pattern.DOTALL);
  private static final int MAX_DIFF_CHARS = 100_000;

  private enum Word {
    DIFF("Show what this session, or one turn, has changed in files", DiffWords.HINT),
    EXPORT("Save the conversation as Markdown, or as a page in a .html file", "[FILE]"),
    FORK("Copy this session, to go on in either", null),
    MODEL("Use any model from the next turn on", "PROVIDER/NAME"),
    RENAME("Name this session", "TITLE");

    private final String description;
    private final @Nullable String hint;

    Word(String description, @Nullable String hint) {
      this.description = description;
      this.hint = hint;
    }

    /** A server's clients do not choose files for it to write. */
    static Stream<Word> offeredIn(Scope scope) {
      return Stream.of(values()).filter(word -> word != EXPORT || scope instanceof Scope.Local);
    }

    SessionUpdate.Command announced() {
      return new SessionUpdate.Command(
          Json.nameOf(this),
          description,
          hint == null ? null : new SessionUpdate.CommandInput(hint));
    }
  }

  /** The {@code others}, and those of these commands whose names no skill has taken. */
  static List<SessionUpdate.Command> addedTo(List<SessionUpdate.Command> others, Scope scope) {
    Stream<SessionUpdate.Command> own =
        Word.offeredIn(scope)
            .map(Word::announced)
            .filter(command -> others.stream().noneMatch(it -> it.name().equals(command.name())));
    return Stream.concat(others.stream(), own).toList();
  }

  /**
   * Carries {@code prompt} out if it is one of these commands, and gives the answer in Markdown.
   */
  Optional<String> answer(List<ContentBlock> prompt) {
    if (prompt.size() != 1 || !(prompt.get(0) instanceof ContentBlock.Text block)) {
      return Optional.empty();
    }
    Matcher typed = TYPED.matcher(block.text());
    if (!typed.matches()) {
      return Optional.empty();
    }
    String name = typed.group(1);
    return Word.offeredIn(front.scope())
        .filter(word -> Json.nameOf(word).equals(name))
        .findFirst()
        .filter(word -> session.skills().stream().noneMatch(skill -> skill.name().equals(name)))
        .map(word -> run(word, requireNonNullElse(typed.group(2), "").strip()));
  }

  private String run(Word word, String arguments) {
    try {
      return switch (word) {
        case DIFF ->
            DiffWords.request(session.id(), arguments)
                .map(request -> describe(SessionDiffs.of(front.host(), request)))
                .orElse(DiffWords.USAGE);
        case EXPORT -> export(arguments);
        case FORK -> fork(arguments);
        case MODEL -> chooseModel(arguments);
        case RENAME ->
            "The session is now called:\n"
                + Markdown.fenced(front.host().rename(session.id(), arguments));
      };
    } catch (Refusal | RpcException | IOException | InvalidPathException e) {
      return "Nothing was done:\n" + Markdown.fenced(String.valueOf(e.getMessage()));
    }
  }

  private String export(String name) throws IOException {
    Path folder = front.host().stored(session.id()).orElseThrow().workspace();
    ExportFile file = ExportFile.in(folder, name, session.id());
    file.save(TranscriptExport.of(front.host(), session.id(), file.format()));
    return "Saved the conversation as:\n" + Markdown.fenced(file.path().toString());
  }

  /** ACP gives an agent no way to have the editor open a session. */
  private String fork(String title) {
    SessionId fork = front.host().fork(session.id());
    if (!title.isEmpty()) {
      var unused = front.host().rename(fork, title);
    }
    return "A copy of this session is now in your editor's history. `midturn --session "
        + fork
        + "` opens it too.";
  }

  private String chooseModel(String name) {
    if (!name.isEmpty()) {
      ConfigOptions.apply(session, front.scope(), ConfigOptions.MODEL, name);
    }
    return "The model for the next turn is:\n" + Markdown.fenced(session.options().model());
  }

  private static String describe(MidturnInput.Changes changes) {
    String all =
        changes.files().stream()
            .map(file -> "=== " + file.path() + "\n" + String.join("\n", file.lines()))
            .collect(joining("\n\n"));
    String shown = Markdown.fenced(Excerpt.start(all, MAX_DIFF_CHARS)).replaceFirst("\n", "diff\n");
    return DiffWords.heading(changes)
        + "."
        + (changes.problem() == null ? "" : " " + changes.problem())
        + (all.isEmpty() ? "" : "\n" + shown)
        + (all.length() > MAX_DIFF_CHARS
            ? "\nThe rest is cut. The terminal and the page show all of it."
            : "");
  }
}
