package dev.midturn.tool;

import dev.midturn.protocol.content.ToolCallContent;
import java.util.regex.Pattern;

/** Shows text to be approved. Editors render content as Markdown, which could hide part of it. */
final class CodeBlock {
  private CodeBlock() {}

  static ToolCallContent of(String language, String code) {
    int longestRun =
        Pattern.compile("`+")
            .matcher(code)
            .results()
            .mapToInt(run -> run.end() - run.start())
            .max()
            .orElse(0);
    String fence = "`".repeat(Math.max(3, longestRun + 1));
    return ToolCallContent.text(fence + language + "\n" + code + "\n" + fence);
  }
}
