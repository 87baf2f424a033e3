/**
 * Turns the agent's jar into packages that bring their own Java. {@code Packager} has the steps.
 */
@NullMarked
package dev.midturn.packaging;

import org.jspecify.annotations.NullMarked;
