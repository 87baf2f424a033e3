/** Goals: work that goes on until a verifier accepts it. */
@NullMarked
package dev.midturn.session.goal;

import org.jspecify.annotations.NullMarked;
