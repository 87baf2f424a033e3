package dev.midturn.conformance.kit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method as a scenario for a rule. It takes a {@link Trial}, and perhaps an {@link
 * Inbox}: it then runs in every dialect whose inbox has that parameter's type. One that takes a
 * {@link PromptTrial} runs in version 2 of ACP.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Checks {
  Rule value();

  /** Whether it kills or signals the agent, which must then be a process of its own. */
  boolean needsProcess() default false;
}
