/** The store on SQLite, with OS locks to say who owns each session. */
@NullMarked
package dev.midturn.store;

import org.jspecify.annotations.NullMarked;
