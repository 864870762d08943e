/** The last minutes' figures, and their drawings. */
@NullMarked
package dev.parley.console.charts;

import org.jspecify.annotations.NullMarked;
