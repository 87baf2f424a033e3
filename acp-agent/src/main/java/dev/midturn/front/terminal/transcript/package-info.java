/** What has been said and done, as rows that are printed once. */
@NullMarked
package dev.midturn.front.terminal.transcript;

import org.jspecify.annotations.NullMarked;
