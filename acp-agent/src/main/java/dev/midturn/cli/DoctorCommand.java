package dev.midturn.cli;

import dev.midturn.setup.Doctor;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "doctor",
    description = "Check the config, the key, the store and the model, with a small real task.")
final class DoctorCommand implements Callable<Integer> {
  @Mixin private final CommonOptions options = new CommonOptions();

  @Override
  public Integer call() throws IOException {
    Doctor doctor = new Doctor(options.flags(), System.getenv(), Stdout::say);
    try (Scratch scratch = Scratch.create("midturn-doctor")) {
      return Commands.exitCode(doctor.run(scratch.folder()));
    }
  }
}
