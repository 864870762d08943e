/** Checks with {@code strace} that contenders sync before they acknowledge. */
@NullMarked
package dev.parley.benchmarks.syncs;

import org.jspecify.annotations.NullMarked;
