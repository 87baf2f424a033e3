/**
 * The command line: one file per command, and the only place where the parts are wired together.
 */
@NullMarked
package dev.midturn.cli;

import org.jspecify.annotations.NullMarked;
