package dev.parley.impl.queues;

import dev.parley.ConversationState;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Counts since the engine was loaded; each {@link QueueState} has its own. The engine's lock owns all but the latency. */
public final class Meters {
    /** Bucket {@code i} counts the commits that took under 2<sup>i</sup> microseconds, and no less than half that. */
    public static final int LATENCY_BUCKETS = 28;

    private final long[] endpoints = new long[ConversationState.values().length];
    private final List<LongAdder> commits =
            Stream.generate(LongAdder::new).limit(LATENCY_BUCKETS).toList();
    private final LongAdder commitNanos = new LongAdder();

    @SuppressWarnings("EnumOrdinal") // The index lives in memory alone.
    public long endpointsIn(ConversationState state) {
        return endpoints[state.ordinal()];
    }

    @SuppressWarnings("EnumOrdinal")
    void countEndpoint(ConversationState state, int change) {
        endpoints[state.ordinal()] += change;
    }

    /** Notes a commit or a prepare that has just become durable. */
    public void committed(long startedAtNanos) {
        long nanos = System.nanoTime() - startedAtNanos;
        commits.get(Math.min(Long.SIZE - Long.numberOfLeadingZeros(nanos / 1_000), LATENCY_BUCKETS - 1))
                .increment();
        commitNanos.add(nanos);
    }

    public long commitsIn(int bucket) {
        return commits.get(bucket).sum();
    }

    public long commitNanos() {
        return commitNanos.sum();
    }
}
