/** A build step that does to midturn's jar what the JVM would otherwise do at each start. */
@NullMarked
package dev.midturn.linker;

import org.jspecify.annotations.NullMarked;
