/** What the model is told before any message: its task, instructions, skills and circumstances. */
@NullMarked
package dev.midturn.tool.prompt;

import org.jspecify.annotations.NullMarked;
