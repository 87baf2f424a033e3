/**
 * {@code midturn demo}: an ACP client that steers a real agent process and narrates what it sees.
 */
@NullMarked
package dev.midturn.front.demo;

import org.jspecify.annotations.NullMarked;
