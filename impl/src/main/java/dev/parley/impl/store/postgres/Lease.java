package dev.parley.impl.store.postgres;

import java.util.UUID;

/** One epoch of the right to write, as its holder knows it. */
public final class Lease {
    private final UUID holder;
    private final long epoch;
    private volatile long certainUntilNanos = System.nanoTime();

    Lease(UUID holder, long epoch) {
        this.holder = holder;
        this.epoch = epoch;
    }

    UUID holder() {
        return holder;
    }

    public long epoch() {
        return epoch;
    }

    /** Whether no other node can have taken it yet. Writes never depend on this, since the database checks each. */
    public boolean isCertain() {
        return certainUntilNanos - System.nanoTime() > 0;
    }

    void certainUntil(long nanos) {
        certainUntilNanos = nanos;
    }
}
