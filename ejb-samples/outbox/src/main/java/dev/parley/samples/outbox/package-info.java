/** A trigger cannot SEND, so it writes to an outbox table, and a bean relays the rows exactly once. */
@NullMarked
package dev.parley.samples.outbox;

import org.jspecify.annotations.NullMarked;
