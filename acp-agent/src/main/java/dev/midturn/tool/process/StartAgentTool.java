package dev.midturn.tool.process;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.annotations.SerializedName;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Arguments;
import dev.midturn.port.ChildAgent;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Jobs;
import dev.midturn.port.Printable;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.json.Json;
import org.jspecify.annotations.Nullable;

/** Starts a child agent, which its parent handles as a job. */
public record StartAgentTool(JobTable jobs) implements Tool {
  private static final int MAX_TITLE_CHARS = 60;

  private static final Spec SPEC =
      new Spec(
          "start_agent",
          "Start an agent on a large, separate part of the work, as a job. It has your tools, but sees none of this conversation. Its answer comes to you when it ends.",
          """
          {"type":"object","required":["task"],"properties":{
           "task":{"type":"string"},
           "title":{"type":"string"},
           "read_only":{"type":"boolean"},
           "model":{"type":"string"}}}
          """,
          Effect.READ);

  record Args(
      String task,
      @Nullable String title,
      @SerializedName("read_only") @Nullable Boolean readOnly,
      @Nullable String model) {
    Args {
      if (task.isBlank() || !Json.isText(task)) {
        throw new IllegalArgumentException("task must be text, and not empty");
      }
      model = model == null || model.isBlank() ? null : model;
    }

    String shortTitle() {
      String words = title == null || title.isBlank() ? task : title;
      return Printable.of(Excerpt.firstLine(words, MAX_TITLE_CHARS));
    }
  }

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    Args args = Arguments.read(arguments, Args.class);
    Preview preview =
        Preview.titled("Agent: " + args.shortTitle(), ToolKind.THINK).quoting(args.task());
    return new Action(preview, "starting agents", "", context -> start(args, context))
        .with(Trait.SIDE_EFFECT)
        .with(Trait.READ_ONLY);
  }

  private Output start(Args args, Context context) throws ToolException {
    int id = jobs.nextId();
    boolean readOnly = requireNonNullElse(args.readOnly(), false);
    ChildAgent agent =
        context.startAgent(
            new ChildAgent.Task(args.task(), args.shortTitle(), readOnly, args.model(), id));
    jobs.adopt(id, agent);
    return Output.of(
            "Started as job "
                + id
                + ". Go on with other work, or end your answer: you will be given its report when it ends.")
        .shownAs("Started as job " + id + ".")
        .continuedBy(new Jobs.Continuation(id, true, agent.ending(), agent::stop));
  }
}
