package dev.midturn.tool.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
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
    assertThat(prefix(command)).hasValue(prefix);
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
        "git push",
        "git push origin :topic",
        "git fetch origin main:main",
        "git fetch --prune",
        "git fetch https://a.example/b",
        "git commit --amend",
        "git commit -F /etc/passwd",
        "git diff a /etc/passwd",
        "git diff -O/etc/passwd",
        "git diff -- -n /etc/passwd",
        "git log --some-future-option",
        "'git log'",
        "npm install left-pad",
        "npm audit fix",
        "eslint --fix .",
        "pytest --basetemp=.",
        "mvn test -Dmaven.ext.class.path=a",
        "make -C /etc test",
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
    assertThat(prefix(command)).isEmpty();
  }

  @Test
  void theLongestCommandIsRead() {
    assertThat(prefix("git add " + "a'b'".repeat(24_000))).hasValue("git add");
  }

  @ParameterizedTest
  @CsvSource({
    "git log -3, false",
    "git fetch origin, false",
    "git commit -m a, true",
    "make test, true",
    "npm ci, true"
  })
  void itKnowsWhatRunsTheWorkspacesCode(String command, boolean runs) {
    assertThat(CommandPrefix.of(command, path -> true).map(CommandPrefix::runsWorkspaceCode))
        .hasValue(runs);
  }

  private static Optional<String> prefix(String command) {
    return CommandPrefix.of(command, path -> !path.startsWith("/")).map(CommandPrefix::text);
  }
}
