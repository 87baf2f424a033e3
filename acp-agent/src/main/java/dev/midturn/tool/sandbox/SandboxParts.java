package dev.midturn.tool.sandbox;

import dev.midturn.config.Settings;
import dev.midturn.tool.file.Places;
import dev.midturn.tool.file.SecretFiles;
import dev.midturn.tool.process.ProcessLauncher;
import dev.midturn.tool.process.Questions;
import dev.midturn.tool.sandbox.network.HostPermissions;

/** What lasts for a whole session, even if its sandbox has to be started anew. */
record SandboxParts(
    Places places,
    Settings settings,
    SecretFiles secrets,
    ProcessLauncher launcher,
    WorkspaceCache cache,
    Questions questions,
    RunningCommands commands,
    HostPermissions hosts,
    LocalSettings localSettings) {}
