package dev.midturn.front.acp;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonPrimitive;
import dev.midturn.config.Settings;
import dev.midturn.inbox.Preferences.Pace;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Effort;
import dev.midturn.protocol.acp.ConfigOption.Choice;
import dev.midturn.protocol.acp.ConfigOption.Select;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.session.Options;
import dev.midturn.session.SessionHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A session's options as ACP selectors. Zed shows only a value's label, so each stands alone. */
public final class ConfigOptions {
  private static final String STEERING = "steeringMode";
  private static final String FOLLOW_UP = "followUpMode";
  public static final String MODEL = "model";
  private static final String EFFORT = "effort";
  private static final String DEFAULT = "default";
  public static final String APPROVAL = "approval";

  private ConfigOptions() {}

  public static void apply(SessionHandle session, Scope scope, String configId, String value) {
    List<Select> selectors = selectors(session.options(), scope);
    Select selector =
        selectors.stream()
            .filter(it -> it.id().equals(configId))
            .findFirst()
            .orElseThrow(
                () ->
                    RpcException.invalidParams(
                        "params.configId must be one of: "
                            + selectors.stream().map(Select::id).collect(joining(", "))));
    // A server's clients keep to the models that it offers.
    boolean takesAny = configId.equals(MODEL) && !(scope instanceof Scope.Served);
    if (!takesAny
        && selector.options().stream().noneMatch(choice -> value.equals(choice.value()))) {
      throw RpcException.invalidParams(
          "params.value must be one of: "
              + selector.options().stream().map(Choice::value).collect(joining(", ")));
    }
    switch (selector.id()) {
      case STEERING -> session.prefer(it -> it.withSteering(constant(value, Pace.class)));
      case FOLLOW_UP -> session.prefer(it -> it.withFollowUp(constant(value, Pace.class)));
      case MODEL -> session.chooseModel(value);
      case EFFORT ->
          session.prefer(
              it -> it.withEffort(value.equals(DEFAULT) ? null : constant(value, Effort.class)));
      default -> session.setApproval(constant(value, ApprovalPolicy.class));
    }
  }

  public static List<Select> selectors(Options options, Scope scope) {
    List<Select> selectors = new ArrayList<>();
    selectors.add(
        new Select(
            MODEL,
            "Model",
            "The model for the next turn",
            "model",
            options.model(),
            options.models().stream()
                .map(
                    name -> new Choice(name, name.equals(Settings.DEMO) ? "demo (scripted)" : name))
                .toList()));
    if (!(scope instanceof Scope.Served)) {
      selectors.add(
          new Select(
              APPROVAL,
              "Approval",
              "Which tool calls run without a question",
              "mode",
              Json.nameOf(options.approval()),
              List.of(
                  choice(ApprovalPolicy.AUTO, "Allow edits and sandboxed commands"),
                  choice(ApprovalPolicy.ASK, "Ask before changes"),
                  choice(ApprovalPolicy.EDITS, "Allow edits"),
                  choice(ApprovalPolicy.ALL, "Allow edits and commands"),
                  choice(ApprovalPolicy.NONE, "Read only"),
                  choice(ApprovalPolicy.PLAN, "Plan before changes"))));
    }
    selectors.add(pace(STEERING, "Steers", options.steering()));
    selectors.add(pace(FOLLOW_UP, "Follow-ups", options.followUp()));
    selectors.add(effort(options.effort()));
    return selectors;
  }

  private static Select effort(@Nullable Effort current) {
    return new Select(
        EFFORT,
        "Effort",
        "How hard the model thinks, from the next turn",
        "thought_level",
        current == null ? DEFAULT : Json.nameOf(current),
        List.of(
            new Choice(DEFAULT, "Default effort"),
            choice(Effort.NONE, "No thinking"),
            choice(Effort.MINIMAL, "Minimal effort"),
            choice(Effort.LOW, "Low effort"),
            choice(Effort.MEDIUM, "Medium effort"),
            choice(Effort.HIGH, "High effort"),
            choice(Effort.XHIGH, "Extra high effort"),
            choice(Effort.MAX, "Maximum effort")));
  }

  private static Select pace(String id, String what, Pace current) {
    return new Select(
        id,
        what,
        "How many of those waiting are delivered together",
        null,
        Json.nameOf(current),
        List.of(
            choice(Pace.ALL, what + ": all at once"),
            choice(Pace.ONE_AT_A_TIME, what + ": one at a time")));
  }

  private static Choice choice(Enum<?> value, String label) {
    return new Choice(Json.nameOf(value), label);
  }

  private static <T> T constant(String value, Class<T> type) {
    return Json.bind(new JsonPrimitive(value), type, "value");
  }
}
