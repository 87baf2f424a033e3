/** The tool that reads web pages. */
@NullMarked
package dev.midturn.tool.web;

import org.jspecify.annotations.NullMarked;
