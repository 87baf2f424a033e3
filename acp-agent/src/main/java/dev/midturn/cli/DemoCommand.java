package dev.midturn.cli;

import dev.midturn.config.ConfigException;
import dev.midturn.front.demo.Demo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    name = "demo",
    description = "Steer the real agent, with a scripted model, and print what happens.")
final class DemoCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    String launcher = System.getProperty("midturn.launcher");
    if (launcher == null) {
      throw new ConfigException(
          "The demo starts an agent of its own, so run it through bin/midturn");
    }
    try (Scratch scratch = Scratch.create("midturn-demo")) {
      new Demo(Path.of(launcher), scratch.folder(), System.out).run();
      return 0;
    }
  }
}
