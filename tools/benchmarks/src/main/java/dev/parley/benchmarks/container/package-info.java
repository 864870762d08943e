/** Payara Micro with one resource adapter, and an application that is put together for each run. */
@NullMarked
package dev.parley.benchmarks.container;

import org.jspecify.annotations.NullMarked;
