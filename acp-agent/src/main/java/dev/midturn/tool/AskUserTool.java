package dev.midturn.tool;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Arguments;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolKind;
import java.util.List;
import java.util.Set;

/** Asks the user to choose. They can also answer with a steer, which withdraws the question. */
final class AskUserTool implements Tool {
  private static final int MAX_QUESTION_CHARS = 500;
  private static final int MAX_CHOICES = 6;
  private static final int MAX_CHOICE_CHARS = 150;
  private static final Spec SPEC =
      new Spec(
          "ask_user",
          "Ask what only the user can decide, with 2 to 6 short choices.",
          """
          {"type":"object","required":["question","choices"],"properties":{
           "question":{"type":"string"},
           "choices":{"type":"array","items":{"type":"string"}}}}
          """,
          Effect.READ);

  record Args(String question, List<String> choices) {
    Args {
      question = line(question, "question", MAX_QUESTION_CHARS);
      choices = choices.stream().map(it -> line(it, "a choice", MAX_CHOICE_CHARS)).toList();
      if (choices.size() > MAX_CHOICES
          || Set.copyOf(choices).size() < Math.max(2, choices.size())) {
        throw new IllegalArgumentException("give 2 to " + MAX_CHOICES + " different choices");
      }
    }

    private static String line(String text, String name, int maxChars) {
      if (text.isBlank() || text.length() > maxChars) {
        throw new IllegalArgumentException(name + " has 1 to " + maxChars + " characters");
      }
      return text.strip().replaceAll("\\s+", " ");
    }
  }

  @Override
  public Spec spec() {
    return SPEC;
  }

  @Override
  public Action prepare(String arguments, AbortSignal abort) throws ToolException {
    Args args = Arguments.read(arguments, Args.class);
    AbortSignal withdrawal = new AbortSignal();
    Work work =
        context -> {
          try (AbortSignal.Registration onAbort = context.abort().onRaise(withdrawal::raise)) {
            return report(context.choose(args.choices(), withdrawal));
          } catch (AbortSignal.Aborted e) {
            context.abort().check();
            return Output.of("The user has written a message instead of choosing.");
          }
        };
    return new Action(Preview.titled(args.question(), ToolKind.OTHER), "this question", "", work)
        .yielding(Yield.TO_ANY_STEER, withdrawal::raise);
  }

  private static Output report(Answer answer) {
    String choice = answer.choice();
    if (choice != null) {
      return Output.of("The user answered: " + choice).shownAs(choice);
    }
    return answer.consent() == Consent.UNANSWERED
        ? Output.of("Nobody answered. Use your judgement, and say what you assumed.")
            .shownAs("Nobody answered.")
        : Output.of("The user picked no choice. Ask in your reply, and stop there.")
            .shownAs("No choice was picked.");
  }
}
