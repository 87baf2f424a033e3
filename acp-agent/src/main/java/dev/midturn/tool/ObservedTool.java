package dev.midturn.tool;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;

/** A tool whose calls are announced to an observer while they set up and while they run. */
record ObservedTool(Tool tool, Observer observer) implements Tool {
  @FunctionalInterface
  interface Observer {
    /** The result is closed when that phase ends. A steer that cuts in raises {@code yielded}. */
    AbortSignal.Registration enter(
        Effect effect, Action action, Context context, AbortSignal yielded);
  }

  @Override
  public Spec spec() {
    return tool.spec();
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    Action action = tool.prepare(arguments, abort);
    AbortSignal yielded = new AbortSignal();
    Yield yieldsTo = action.yieldsTo();
    Runnable letGo =
        () -> {
          action.letGo().run();
          yielded.raise();
        };
    return (yieldsTo == null ? action : action.yielding(yieldsTo, letGo))
        .doing(
            new Work() {
              @Override
              public void setUp(Context context) {
                try (var phase = observer.enter(spec().effect(), action, context, yielded)) {
                  action.work().setUp(context);
                }
              }

              @Override
              public Output run(Context context) throws ToolException {
                try (var phase = observer.enter(spec().effect(), action, context, yielded)) {
                  return action.run(context);
                }
              }
            });
  }
}
