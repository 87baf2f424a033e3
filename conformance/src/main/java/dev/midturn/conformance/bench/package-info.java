/**
 * Measures midturn beside its peers. Each round takes every experiment once for each agent in turn,
 * so that a change in the machine's load falls on all of them alike.
 */
@NullMarked
package dev.midturn.conformance.bench;

import org.jspecify.annotations.NullMarked;
