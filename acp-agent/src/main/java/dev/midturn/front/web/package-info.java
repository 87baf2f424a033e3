/**
 * The page for browsers and phones, and who may use it. The page is an ACP client on the server's
 * WebSocket; its source is in this package's resources, under {@code page}.
 */
@NullMarked
package dev.midturn.front.web;

import org.jspecify.annotations.NullMarked;
