package dev.midturn.session.rewind;

import static java.util.stream.Collectors.joining;

import dev.midturn.port.Markdown;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.session.Rewound;
import java.util.List;

/** What the user is told of an undo or a redo, in Markdown. */
public final class RewindReport {
  private static final int MAX_NAMED = 40;

  private RewindReport() {}

  public static String of(Rewound rewound) {
    boolean redo = rewound.handedBack().isEmpty();
    boolean untouched = rewound.restored().isEmpty() && rewound.removed().isEmpty();
    return (redo
            ? "Redone: the conversation is as it was before the undo."
            : "Went back to before this message:\n"
                + Markdown.fenced(ContentBlock.display(rewound.handedBack())))
        + files("Restored", rewound.restored())
        + files("Removed", rewound.removed())
        + files(
            "Left alone, because they have changed since or were not recorded", rewound.leftAlone())
        + (rewound.problem() == null
            ? ""
            : "\n\nNot all changes to files could be taken back: " + rewound.problem() + ".")
        + (untouched ? "\n\nNo file was changed. " : "\n\n")
        + "Ignored files and effects outside the workspace stay as they are."
        + (redo ? "" : " `/redo` reverses this.");
  }

  private static String files(String heading, List<String> names) {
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
