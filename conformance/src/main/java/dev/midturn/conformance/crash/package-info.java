/**
 * Kills midturn at seeded moments, loads and resumes the session, and audits what the model and the
 * workspace have seen against what was acknowledged.
 */
@NullMarked
package dev.midturn.conformance.crash;

import org.jspecify.annotations.NullMarked;
