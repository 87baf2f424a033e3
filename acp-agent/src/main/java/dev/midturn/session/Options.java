package dev.midturn.session;

import dev.midturn.inbox.Preferences;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Effort;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What can be chosen for a session. A new pace holds at once, a new model or effort from the next
 * turn.
 */
public record Options(
    Preferences.Pace steering,
    Preferences.Pace followUp,
    String model,
    List<String> models,
    @Nullable Effort effort,
    ApprovalPolicy approval) {}
