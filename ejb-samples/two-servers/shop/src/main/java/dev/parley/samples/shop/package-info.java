/** A shop that orders from a warehouse on another server. Only its routes know where that is. */
@NullMarked
package dev.parley.samples.shop;

import org.jspecify.annotations.NullMarked;
