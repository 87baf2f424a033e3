package dev.midturn.session.rewind;

import static java.util.stream.Collectors.joining;

import dev.midturn.port.Checkpoints;
import dev.midturn.port.Markdown;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.session.Event;
import dev.midturn.session.Rewound;
import java.util.List;

/** What the user is told of an undo or a redo, in Markdown. */
public final class RewindReport {
  private static final int MAX_NAMED = 40;

  private RewindReport() {}

  public static String of(Rewound rewound) {
    boolean redo = rewound.handedBack().isEmpty();
    boolean untouched = rewound.restored().isEmpty() && rewound.removed().isEmpty();
    boolean git = rewound.restored().stream().anyMatch(name -> name.endsWith(".git"));
    return (redo
            ? "Redone: the conversation is as it was before the undo."
            : "Went back to before this message:\n"
                + Markdown.fenced(ContentBlock.display(rewound.handedBack())))
        + list("Restored", rewound.restored())
        + (git ? "\n`.git` stands for git's commits, branches, stashes and staged changes." : "")
        + list("Removed", rewound.removed())
        + list(
            "Left alone, because they may be somebody else's work or were not recorded",
            rewound.leftAlone())
        + (rewound.problem() == null ? "" : list("Not taken back", List.of(rewound.problem())))
        + (rewound.copies() == null
            ? ""
            : list(
                "Copies of what was replaced, and earlier versions of what was left alone, stay for 30 days in",
                List.of(rewound.copies())))
        + (untouched ? "\n\nNo file was changed. " : "\n\n")
        + "Build folders and effects outside the workspace stay as they are."
        + (redo ? "" : " `/redo` reverses this.");
  }

  /** What to do about an undo or a redo that has stopped part-way. It ends without a full stop. */
  public static String ofUnfinished(Event.RewindBegun begun) {
    return "Every file is whole%s. Send `/%s` again to finish"
        .formatted(
            begun.copies() == null ? "" : ", and what it replaces is in `" + begun.copies() + "`",
            begun.redo() ? "redo" : "undo");
  }

  /** Asks which changes to take back. {@code command} is what the user has typed. */
  public static String question(Checkpoints.Preview preview, String command) {
    return "Nothing has been undone yet."
        + files(preview)
        + """


        Send one of these:
        - `%1$s --all` takes all of it back, and keeps copies
        - `%1$s --edits` takes back only the file tools' edits
        - `%1$s --keep-files` takes back only the conversation"""
            .formatted(command);
  }

  /** The files that an undo would change, under two headings. */
  public static String files(Checkpoints.Preview preview) {
    return list(
            "These changed while commands ran, so anything that you saved meanwhile is among them",
            preview.byCommands())
        + list("The file tools changed these", preview.edited());
  }

  private static String list(String heading, List<String> names) {
    if (names.isEmpty()) {
      return "";
    }
    String more = names.size() > MAX_NAMED ? "\nand " + (names.size() - MAX_NAMED) + " more" : "";
    return "\n\n"
        + heading
        + ":\n"
        + Markdown.fenced(names.stream().limit(MAX_NAMED).collect(joining("\n")) + more);
  }
}
