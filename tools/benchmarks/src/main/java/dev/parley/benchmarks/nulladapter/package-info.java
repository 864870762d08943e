/** A resource adapter with no broker behind it. Its rate is all that the container and the database leave room for. */
@NullMarked
package dev.parley.benchmarks.nulladapter;

import org.jspecify.annotations.NullMarked;
