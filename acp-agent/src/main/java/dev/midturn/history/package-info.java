/** What is stored about a conversation. These records are written as JSON: they are a format. */
@NullMarked
package dev.midturn.history;

import org.jspecify.annotations.NullMarked;
