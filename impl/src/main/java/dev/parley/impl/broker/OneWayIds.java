package dev.parley.impl.broker;

import java.util.UUID;
import java.util.function.Supplier;

/**
 * The ids of one-way messages' dialogs. They are far cheaper than random ones, and can be told from others after their
 * dialog has gone. Each is a UUID of version 8: random bits that are drawn once for each load, a mark, and a number that
 * the store never gives twice.
 */
public final class OneWayIds {

    private static final long MARK = 0x8D4E;
    private static final long MARK_BITS = 0xFFFF;
    private static final long VARIANT = Long.MIN_VALUE;

    private final Supplier<UUID> random;
    private long high;

    public OneWayIds(Supplier<UUID> random) {
        this.random = random;
    }

    public static boolean isOne(UUID id) {
        return (id.getMostSignificantBits() & MARK_BITS) == MARK;
    }

    public static long numberOf(UUID id) {
        return id.getLeastSignificantBits() & ~VARIANT;
    }

    public static UUID of(long high, long number) {
        return new UUID(high, VARIANT | number);
    }

    /** For one thread at a time. */
    public UUID withNumber(long number) {
        if (high == 0) {
            high = (random.get().getMostSignificantBits() & ~MARK_BITS) | MARK;
        }
        return of(high, number);
    }
}
