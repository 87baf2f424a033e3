package dev.midturn.session;

import dev.midturn.inbox.Preferences;
import dev.midturn.port.ApprovalPolicy;
import java.util.List;

/** What can be chosen for a session. A new pace holds at once, a new model from the next turn. */
public record Options(
    Preferences.Pace steering,
    Preferences.Pace followUp,
    String model,
    List<String> models,
    ApprovalPolicy approval) {}
