/** What the user has chosen: flags, variables and the config file, merged and checked. */
@NullMarked
package dev.midturn.config;

import org.jspecify.annotations.NullMarked;
