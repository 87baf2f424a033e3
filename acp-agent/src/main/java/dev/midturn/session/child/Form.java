package dev.midturn.session.child;

import dev.midturn.history.Entry;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Arguments;
import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.session.state.History;
import dev.midturn.session.turn.Pursuit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A tool that a child must end its task with, so that midturn can read the result. */
public final class Form<T> implements Tool {
  private final Spec spec;
  private final Class<T> type;
  private final String title;
  private volatile @Nullable T filledIn;

  /** The arguments of {@code spec} are read as a {@code type}. Its row has the {@code title}. */
  public Form(Spec spec, Class<T> type, String title) {
    this.spec = spec;
    this.type = type;
    this.title = title;
  }

  /** What the child last entered. */
  public Optional<T> result() {
    return Optional.ofNullable(filledIn);
  }

  /** Keeps the child whose conversation is {@code history} going until it has called this. */
  public Pursuit in(History history) {
    return new Pursuit() {
      @Override
      public List<Tool> equip(List<Tool> tools) {
        return Stream.concat(tools.stream(), Stream.of(Form.this)).toList();
      }

      @Override
      public boolean goesOn(Message.Assistant response) {
        if (filledIn == null && response.calls().isEmpty()) {
          history.append(new Entry.Note("End by calling " + spec.name() + "."));
        }
        return filledIn == null
            || (!response.calls().isEmpty()
                && response.calls().stream().noneMatch(call -> call.name().equals(spec.name())));
      }
    };
  }

  @Override
  public Spec spec() {
    return spec;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    T entered = Arguments.read(arguments, type);
    Work work =
        context -> {
          filledIn = entered;
          return Output.of("Noted.");
        };
    return new Action(Preview.titled(title, ToolKind.THINK), title, "", work);
  }
}
