package dev.midturn.tool.sandbox;

import java.nio.file.Files;
import java.nio.file.Path;

/** Says what to do about a bubblewrap that does not start, on the system whose root is given. */
record Obstacles(Path system) {
  String remedy() {
    if (setting("kernel/apparmor_restrict_unprivileged_userns").equals("1")) {
      return "AppArmor restricts user namespaces here. To give bubblewrap its profile, run `sudo apt install apparmor-profiles`,"
          + " `sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/`"
          + " and `sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`.";
    } else if (setting("kernel/unprivileged_userns_clone").equals("0")) {
      return "User namespaces are off. To turn them on, run `sudo sysctl kernel.unprivileged_userns_clone=1`.";
    } else if (setting("user/max_user_namespaces").equals("0")) {
      return "User namespaces are off. To turn them on, run `sudo sysctl user.max_user_namespaces=15000`.";
    } else if (Files.exists(system.resolve(".dockerenv"))
        || Files.exists(system.resolve("run/.containerenv"))) {
      return "A container must let bubblewrap make namespaces and mount /proc, as Docker does with `--security-opt seccomp=unconfined"
          + " --security-opt apparmor=unconfined --security-opt systempaths=unconfined`. If the container is sandbox enough, pass --approve all.";
    }
    return "Bubblewrap needs user namespaces. On a machine that is a sandbox itself, pass --approve all.";
  }

  private String setting(String name) {
    return ToolSettings.text(system.resolve("proc/sys").resolve(name)).orElse("").strip();
  }
}
