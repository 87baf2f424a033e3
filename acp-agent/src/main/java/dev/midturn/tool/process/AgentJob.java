package dev.midturn.tool.process;

import dev.midturn.port.ChildAgent;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolKind;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What the {@code job} tool does with a child agent. No result holds the child's answer, which
 * reaches its parent once, as a report.
 */
record AgentJob(int id, ChildAgent agent) {
  Tool.Action prepare(JobTool.Args args) throws ToolException {
    String name = "job " + id + ": " + agent.title();
    return switch (args.action()) {
      case LIST, READ -> JobTool.action("Read " + name, ToolKind.READ, context -> state(""));
      case WAIT -> waiting("Wait for " + name, args.timeoutSeconds());
      case SEND -> sending("Send a message to " + name, args.text());
      case STOP -> affecting(JobTool.action("Stop " + name, ToolKind.OTHER, this::stop));
    };
  }

  private Tool.Action waiting(String title, @Nullable Integer seconds) {
    CompletableFuture<String> over = new CompletableFuture<>();
    Tool.Work work =
        context -> {
          agent.ending().thenRun(() -> over.complete(""));
          if (seconds != null) {
            over.completeOnTimeout("", seconds, TimeUnit.SECONDS);
          }
          return state(context.abort().await(over));
        };
    return JobTool.action(title, ToolKind.THINK, work)
        .yielding(Tool.Yield.TO_ANY_STEER, () -> over.complete(JobTool.WAIT_CUT_SHORT));
  }

  private Tool.Action sending(String title, @Nullable String text) throws ToolException {
    if (text == null || text.isBlank()) {
      throw new ToolException("Job " + id + " is an agent, so give the message in text.");
    }
    Tool.Preview preview = Tool.Preview.titled(title, ToolKind.OTHER).quoting(text);
    Tool.Work work =
        context -> {
          agent.send(text);
          return Tool.Output.of("Sent. It reads this before it changes anything more.");
        };
    return affecting(new Tool.Action(preview, "using jobs", "", work));
  }

  private Tool.Output stop(Tool.Context context) {
    agent.stop();
    var unused = context.abort().await(agent.ending());
    return state("");
  }

  private Tool.Output state(String remark) {
    String report = agent.ending().isDone() ? " Its report comes as a message of its own." : remark;
    return Tool.Output.of("Job " + id + " is an agent. " + agent.state() + report);
  }

  private static Tool.Action affecting(Tool.Action action) {
    return action.with(Tool.Trait.SIDE_EFFECT).with(Tool.Trait.READ_ONLY);
  }
}
