/** Turns what the engine reports into findings in plain words, with their cures, and publishes figures over JMX. */
@NullMarked
package dev.parley.impl.monitoring;

import org.jspecify.annotations.NullMarked;
