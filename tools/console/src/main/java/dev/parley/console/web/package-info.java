/** Signing in, roles, headers and rendering. Nothing here names Parley's API, so it works without the adapter. */
@NullMarked
package dev.parley.console.web;

import org.jspecify.annotations.NullMarked;
