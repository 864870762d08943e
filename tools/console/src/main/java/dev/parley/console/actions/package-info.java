/** What an operator can do, what each action asks first, and its line in the log. */
@NullMarked
package dev.parley.console.actions;

import org.jspecify.annotations.NullMarked;
