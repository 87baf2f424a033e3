package dev.midturn;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Grants;
import dev.midturn.port.Jobs;
import dev.midturn.port.SandboxPermissions;
import dev.midturn.port.Skill;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.port.Toolbox;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A toolbox with one more tool, which takes the place of any with the same name. */
record ExtendedToolbox(Toolbox others, Tool tool) implements Toolbox {
  @Override
  public Equipment equip(Consumer<String> notices, AbortSignal abort) {
    Equipment given = others.equip(notices, abort);
    Stream<Tool> kept =
        given.tools().stream().filter(other -> !other.spec().name().equals(tool.spec().name()));
    return new Equipment(given.systemPrompt(), Stream.concat(kept, Stream.of(tool)).toList());
  }

  @Override
  public void prepare() {
    others.prepare();
  }

  @Override
  public List<String> news() {
    return others.news();
  }

  @Override
  public void responded() {
    others.responded();
  }

  @Override
  public void forgetSeen() {
    others.forgetSeen();
  }

  @Override
  public void usePolicy(ApprovalPolicy policy) {
    others.usePolicy(policy);
  }

  @Override
  public Jobs jobs() {
    return others.jobs();
  }

  @Override
  public Grants grants() {
    return others.grants();
  }

  @Override
  public SandboxPermissions sandboxPermissions() {
    return others.sandboxPermissions();
  }

  @Override
  public List<Skill> skills() {
    return others.skills();
  }

  @Override
  public String diff(@Nullable String base, AbortSignal abort) throws ToolException {
    return others.diff(base, abort);
  }

  @Override
  public Toolbox forChild(boolean readOnly) {
    Toolbox child = others.forChild(readOnly);
    return readOnly && !tool.onlyReads() ? child : new ExtendedToolbox(child, tool);
  }

  @Override
  public void close() {
    others.close();
  }
}
