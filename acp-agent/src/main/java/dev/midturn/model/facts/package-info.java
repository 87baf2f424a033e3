/** Limits, prices and abilities of models, from servers' own lists and the models.dev catalogue. */
@NullMarked
package dev.midturn.model.facts;

import org.jspecify.annotations.NullMarked;
