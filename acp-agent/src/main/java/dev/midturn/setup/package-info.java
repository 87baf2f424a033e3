/** The questions that lead from nothing to a checked and saved model. */
@NullMarked
package dev.midturn.setup;

import org.jspecify.annotations.NullMarked;
