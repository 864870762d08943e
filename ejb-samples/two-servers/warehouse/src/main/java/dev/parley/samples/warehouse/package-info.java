/** A warehouse that ships the orders of a shop on another server. */
@NullMarked
package dev.parley.samples.warehouse;

import org.jspecify.annotations.NullMarked;
