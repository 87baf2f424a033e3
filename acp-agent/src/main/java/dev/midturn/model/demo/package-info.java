/** A scripted model for trying midturn with no key and no network. */
@NullMarked
package dev.midturn.model.demo;

import org.jspecify.annotations.NullMarked;
