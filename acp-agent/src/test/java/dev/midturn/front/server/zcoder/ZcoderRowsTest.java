package dev.midturn.front.server.zcoder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.history.Entry;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Event;
import dev.midturn.session.ToolRow;
import java.util.List;
import org.junit.jupiter.api.Test;

class ZcoderRowsTest {
  @Test
  void anEditIsAUnifiedDiff() {
    assertThat(diff("1\n2\n3\n4\n5\n", "1\n2\n3\n4\nfive\n"))
        .containsExactly("--- /a", "+++ /a", "@@ -2,4 +2,4 @@", " 2", " 3", " 4", "-5", "+five");
  }

  /** The time to find its smallest diff grows with the square of the changed lines. */
  @Test
  void aHugeEditIsOneHunk() {
    String before = ("old\n" + "same\n".repeat(9)).repeat(3_000);

    assertThat(diff(before, before.replace("old", "new")))
        .filteredOn(line -> line.startsWith("@@"))
        .containsExactly("@@ -1,29994 +1,29994 @@");
  }

  private static List<String> diff(String before, String after) {
    var change = new ToolCallContent.Diff("/a", before, after);
    var preview = new Tool.Preview("Edit a", ToolKind.EDIT, List.of(), List.of(change));
    ToolRow row = new ToolRow(new ToolCallId("c"), "edit_file", "{}", preview);
    Event.ToolFinished finished =
        ToolRow.finished(row.name(), row.arguments(), row.ending(Entry.Status.SUCCEEDED, "Edited"));
    return ZcoderRows.tool(1, "complete", row, finished).diff().lines().toList();
  }
}
