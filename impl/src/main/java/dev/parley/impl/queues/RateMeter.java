package dev.parley.impl.queues;

import dev.parley.admin.Rate;

/** Counts events, in all and for each of the last few seconds. */
public final class RateMeter {
    private static final int SLOTS = Rate.WINDOW_SECONDS + 1;

    private final long[] seconds = new long[SLOTS];
    private final long[] counts = new long[SLOTS];
    private long total;

    public void mark(long now, int events) {
        long second = now / 1_000;
        int slot = Math.floorMod(second, SLOTS);
        counts[slot] = events + (seconds[slot] == second ? counts[slot] : 0);
        seconds[slot] = second;
        total += events;
    }

    /** The second that is under way is left out of the recent count, which would otherwise rise and fall within it. */
    public Rate read(long now) {
        long recent = 0;
        for (int slot = 0; slot < SLOTS; slot++) {
            long age = now / 1_000 - seconds[slot];
            recent += age > 0 && age < SLOTS ? counts[slot] : 0;
        }
        return new Rate(total, recent);
    }
}
