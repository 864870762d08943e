/** The console's servlets that reach the broker. They use its public administration API alone. */
@NullMarked
package dev.parley.console;

import org.jspecify.annotations.NullMarked;
