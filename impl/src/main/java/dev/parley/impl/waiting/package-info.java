/** How threads wait for what is about to happen. */
@NullMarked
package dev.parley.impl.waiting;

import org.jspecify.annotations.NullMarked;
