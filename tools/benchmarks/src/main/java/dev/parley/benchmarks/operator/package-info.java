/** What an operator does to a running broker: opens pages, leaves a tab open, and runs commands. */
@NullMarked
package dev.parley.benchmarks.operator;

import org.jspecify.annotations.NullMarked;
