/** What the scripted model and the client share: loose JSON, and logs that can be waited on. */
@NullMarked
package dev.midturn.conformance.support;

import org.jspecify.annotations.NullMarked;
