/** The other processes of a run: JVMs, PostgreSQL and the JDK's tools. */
@NullMarked
package dev.parley.benchmarks.process;

import org.jspecify.annotations.NullMarked;
