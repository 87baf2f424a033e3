/** What the annotations of a class say, in a form that is quick to read. */
@NullMarked
package dev.midturn.protocol.annotation;

import org.jspecify.annotations.NullMarked;
