package dev.midturn.tool.process;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandPrefixTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '#',
      textBlock =
          """
          git status                          | git status
          git   status -s                     | git status
          git diff HEAD~1 -- src/a.c          | git diff
          git commit -m 'a; b $(c) > d'       | git commit
          git commit -m "Fix it"              | git commit
          npm test -- --watch=false           | npm test
          npm run build:web                   | npm run build:web
          ./mvnw -q verify -Dtest=A           | ./mvnw -q verify
          make test deploy                    | make test deploy
          pytest -x tests/a.py                | pytest
          """)
  void aPlainCommandOfAKnownProgramHasOne(String command, String prefix) {
    assertThat(CommandPrefix.of(command)).hasValue(prefix);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git status; rm a",
        "git status && rm a",
        "git status | sh",
        "git status & rm a",
        "git status\nrm a",
        "git status\rrm a",
        "git status $(rm a)",
        "git status `rm a`",
        "git status \"$(rm a)\"",
        "git status $X",
        "git status > a",
        "git status < a",
        "git status <(rm a)",
        "git status *",
        "git status {a,b}",
        "git status 'a",
        "git status \\; a",
        "git status # a",
        "X=1 git status",
        "git -c core.fsmonitor=a status",
        "git fetch '--upload-pack'=a",
        "git diff --output=a",
        "git push --force",
        "git push origin +main",
        "git",
        "git config a b",
        "npm exec a",
        "npm run",
        "go test -exec a",
        "make",
        "make test CC=a",
        "./git status",
        "bash a.sh",
        "sh -c a",
        "python3 -m pytest",
        "node a.js",
        "env git status",
        "sudo ls",
        "xargs ls",
        "npx a",
        "uv run a",
        "rm -r a"
      })
  void nothingRidesOnAPrefixAndNoInterpreterIsOne(String command) {
    assertThat(CommandPrefix.of(command)).isEmpty();
  }

  @Test
  void theLongestCommandIsRead() {
    assertThat(CommandPrefix.of("git add " + "a'b'".repeat(24_000))).hasValue("git add");
  }
}
