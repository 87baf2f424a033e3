/**
 * Drives an agent as a black box: a real process, raw frames, scratch folders.
 *
 * <pre>{@code
 * try (Stage stage = new Stage()) {
 *   AcpSession session = stage.connect(Midturn.acp("--approve", "all")).initialize().newSession();
 *   Call turn = session.prompt("start");
 *   Gate tool = stage.gate();
 *   stage.model().next().run(tool.command());   // the model calls a command that blocks
 *   tool.awaitEntered();
 *   session.call("_midturn/input/submit", "prompt", Blocks.text("left")).result();
 *   tool.open();
 *   Exchange second = stage.model().next();
 *   assertThat(second.shape()).containsExactly("user:start", "assistant", "tool", "user:left");
 *   second.say("done");
 *   assertThat(turn.stopReason()).isEqualTo("end_turn");
 * }
 * }</pre>
 *
 * <p>A {@link dev.midturn.conformance.harness.Stage} owns the folders, the scripted model and every
 * process; closing it fails if a model request or a frame was malformed. {@code stage.spawn} starts
 * any other command there, and a {@link dev.midturn.conformance.harness.Launcher} says how the
 * agent is started. Every wait is bounded and fails by naming what did not happen. JUnit tests
 * extend {@code BlackBox}, which supplies a stage and adds its transcript to a failure.
 */
@NullMarked
package dev.midturn.conformance.harness;

import org.jspecify.annotations.NullMarked;
