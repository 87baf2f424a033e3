package dev.midturn.port;

import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.Location;
import dev.midturn.protocol.content.PlanEntry;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.SessionId;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Something the model can do. A call has two phases, so that the user approves exactly what will
 * happen: {@link #prepare} changes nothing, and {@link Action#run} does what was shown.
 */
public interface Tool {
  /** The tool that also runs the user's {@code !} commands, as {@code {"command": …}}. */
  String SHELL = "run_command";

  Spec spec();

  /** Checks {@code arguments}, a JSON object, and says what running the call would do. */
  Action prepare(String arguments, AbortSignal abort) throws ToolException;

  /** Whether a read-only agent may have this tool. */
  default boolean onlyReads() {
    return spec().effect() == Effect.READ;
  }

  /** {@code parameters} is a JSON Schema, as JSON text. */
  record Spec(String name, String description, String parameters, Effect effect) {}

  /** What the approval policy goes by. */
  enum Effect {
    READ,
    EDIT,
    EXECUTE
  }

  /** The waiting steers that a running call makes way for. */
  enum Yield {
    TO_ANY_STEER,
    TO_URGENT_STEER
  }

  /** What sets a call apart from the others of its tool. */
  enum Trait {
    /** It changes something, though its tool otherwise only reads. */
    SIDE_EFFECT,
    /** It changes no file, but sends a request, whose address can carry data out. */
    CONNECTS,
    /** It counts as a command, though its tool otherwise only reads. */
    EXECUTES,
    /** It shows the model a secret, so it asks even if it only reads. */
    EXPOSES_SECRETS,
    /** It reads outside the workspace, and asks for the same reason. */
    READS_OUTSIDE,
    /** It runs in the sandbox, so {@link ApprovalPolicy#AUTO} need not ask. */
    SANDBOXED,
    /**
     * It cannot change a file, so undo needs no snapshot, and {@link ApprovalPolicy#PLAN} no
     * question.
     */
    READ_ONLY,
    /** It offers a plan. Allowing it ends {@link ApprovalPolicy#PLAN}. */
    ENDS_PLANNING,
    /**
     * It edits a file that other programs run by themselves, such as a git hook, so {@link
     * ApprovalPolicy#AUTO} asks.
     */
    RUNS_LATER,
    /** "Allow always" outlasts the session: the scope's key joins the {@link Grants}. */
    REMEMBERED
  }

  /**
   * A call that is ready to run.
   *
   * @param scope what "allow always" would cover, in the words of the dialog, such as "this exact
   *     command"
   * @param scopeKey equal for exactly those calls of this tool that {@code scope} covers
   * @param yieldsTo the steers for which the work returns early; null if it always finishes
   * @param letGo makes the work return promptly, with nothing lost. It does not block, and may run
   *     on any thread, before the work starts, after it has ended, and more than once.
   */
  record Action(
      Preview preview,
      String scope,
      String scopeKey,
      Work work,
      Set<Trait> traits,
      @Nullable Yield yieldsTo,
      Runnable letGo) {
    public Action(Preview preview, String scope, String scopeKey, Work work) {
      this(preview, scope, scopeKey, work, Set.of(), null, () -> {});
    }

    public Action with(Trait trait) {
      Set<Trait> more = new HashSet<>(traits);
      more.add(trait);
      return new Action(preview, scope, scopeKey, work, Set.copyOf(more), yieldsTo, letGo);
    }

    public Action doing(Work other) {
      return new Action(preview, scope, scopeKey, other, traits, yieldsTo, letGo);
    }

    public Action yielding(Yield to, Runnable letGo) {
      return new Action(preview, scope, scopeKey, work, traits, to, letGo);
    }

    public boolean has(Trait trait) {
      return traits.contains(trait);
    }

    /** The effect of this call, of a tool with the effect {@code ofTool}. */
    public Effect effect(Effect ofTool) {
      return has(Trait.EXECUTES) ? Effect.EXECUTE : ofTool;
    }

    /** Whether a waiting steer holds this call of a tool with the effect {@code ofTool}. */
    public boolean hasSideEffect(Effect ofTool) {
      return effect(ofTool) != Effect.READ || has(Trait.SIDE_EFFECT) || has(Trait.CONNECTS);
    }

    /** Whether undo must know how the files were before this call. */
    public boolean mayChangeFiles(Effect ofTool) {
      return hasSideEffect(ofTool) && !has(Trait.CONNECTS) && !has(Trait.READ_ONLY);
    }

    public Output run(Context context) throws ToolException {
      return work.run(context);
    }
  }

  /** The effect of a call. It stops promptly once {@link Context#abort} is raised. */
  @FunctionalInterface
  interface Work {
    Output run(Context context) throws ToolException;

    /**
     * Does what is slow and has no effect yet, after the approval. A steer that arrives meanwhile
     * raises {@link Context#abort} and still holds the call. This may be called again, or never.
     */
    default void setUp(Context context) {}
  }

  /** What a running call can reach of its session. */
  interface Context {
    SessionId session();

    /**
     * During {@link Work#setUp}, the files and folders of which undo has no copy. A call that runs
     * unasked must not change them.
     */
    default List<Path> uncovered() {
      return List.of();
    }

    /** The signal that {@link #prepare} was given. */
    AbortSignal abort();

    /**
     * Shows the bounded output so far, whole each time. Never call it after the work has returned.
     */
    void progress(String output);

    /**
     * Asks the user for something that the call turns out to need, and waits for the answer. The
     * approval policy may answer in their place. Remembering an "always" is up to the tool.
     *
     * @param scope what "allow always" would cover, in the words of the dialog
     */
    default Consent ask(Preview question, String scope) {
      return ask(question, scope, abort());
    }

    /**
     * The same, from any thread while the work runs. Raising {@code withdrawal} takes the question
     * back, and throws {@link AbortSignal.Aborted}.
     */
    Consent ask(Preview question, String scope, AbortSignal withdrawal);

    /**
     * Asks the user the question in the call's title, whatever the policy. Raising {@code
     * withdrawal} takes it back, and throws {@link AbortSignal.Aborted}.
     */
    default Answer choose(List<String> choices, AbortSignal withdrawal) {
      return new Answer(Consent.UNANSWERED, null);
    }

    /**
     * Starts a child of this session. It is stopped when the turn ends, so return it as a {@link
     * Jobs.Continuation} that is awaited.
     */
    default ChildAgent startAgent(ChildAgent.Task task) throws ToolException {
      throw new ToolException("No agent can be started here.");
    }
  }

  /** The answer to {@link Context#choose}: a choice or the user's own words, if they gave any. */
  record Answer(Consent consent, @Nullable String choice) {}

  /** The answer to {@link Context#ask}. */
  enum Consent {
    ONCE,
    ALWAYS,
    REFUSED,
    /** The question timed out or nobody could be asked, which is not the user's refusal. */
    UNANSWERED
  }

  /** A call's row in the editor and in the permission dialog. It is stored for replay. */
  record Preview(
      String title, ToolKind kind, List<Location> locations, List<ToolCallContent> content) {
    public static Preview titled(String title, ToolKind kind) {
      return new Preview(title, kind, List.of(), List.of());
    }

    /** The same, with {@code text} below its title, exactly as it is. */
    public Preview quoting(String text) {
      return new Preview(
          title, kind, locations, List.of(ToolCallContent.text(Markdown.fenced(text))));
    }

    /** The same, with {@code words} before its title. */
    public Preview prefixed(String words) {
      return new Preview(words + title, kind, locations, content);
    }
  }

  /**
   * What came of a call.
   *
   * @param text what the model is told, bounded in size
   * @param plan the new plan, if the call set one
   * @param shown what the user sees, if {@code text} has notes that are meant only for the model
   * @param continuation the work that goes on as a job, if any does
   */
  record Output(
      String text,
      boolean failed,
      @Nullable List<PlanEntry> plan,
      List<ContentBlock.Image> images,
      @Nullable String shown,
      Jobs.@Nullable Continuation continuation) {
    public Output(
        String text,
        boolean failed,
        @Nullable List<PlanEntry> plan,
        List<ContentBlock.Image> images) {
      this(text, failed, plan, images, null, null);
    }

    public Output(String text, boolean failed, @Nullable List<PlanEntry> plan) {
      this(text, failed, plan, List.of());
    }

    /** The model is shown {@code more} too. */
    public Output withImages(List<ContentBlock.Image> more) {
      return new Output(text, failed, plan, more, shown, continuation);
    }

    public Output shownAs(String forUser) {
      return new Output(
          text, failed, plan, images, forUser.equals(text) ? null : forUser, continuation);
    }

    public Output continuedBy(Jobs.Continuation job) {
      return new Output(text, failed, plan, images, shown, job);
    }

    public static Output of(String text) {
      return new Output(text, false, null);
    }

    public static Output failure(String text) {
      return new Output(text, true, null);
    }
  }
}
