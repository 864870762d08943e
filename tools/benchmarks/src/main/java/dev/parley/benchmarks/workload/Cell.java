package dev.parley.benchmarks.workload;

import org.jspecify.annotations.Nullable;

/**
 * One timed run: this many messages through one workload.
 *
 * @param recording the file for a flight recording of the timed part, if one is wanted
 */
public record Cell(
        Workload workload,
        int threads,
        Traffic traffic,
        int messages,
        @Nullable String recording) {
    public Cell(Workload workload, int threads, Traffic traffic, int messages) {
        this(workload, threads, traffic, messages, null);
    }
}
