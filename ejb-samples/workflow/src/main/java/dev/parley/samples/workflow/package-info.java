/** An order workflow on group state and timers: payment, then shipping, with a timeout and a compensation. */
@NullMarked
package dev.parley.samples.workflow;

import org.jspecify.annotations.NullMarked;
