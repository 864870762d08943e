package dev.parley.impl.waiting;

import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Lets threads that share few processors wait a moment by yielding to each other, which costs less than sleeping and
 * being woken. It is tried only while it mostly works, so it all but stops where the waits are long, where each waiter
 * has a processor to burn, or where other work takes what is yielded.
 *
 * <p>Any thread may use it. Races on the score lose only a point or two.
 */
public final class Yielding {
    /** Counting turns bounds the processor time of a wait, however many processors there are. */
    static final int MOST_TURNS = 32;

    static final long LONGEST_NANOS = TimeUnit.MICROSECONDS.toNanos(500);
    static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long FIRST_REST_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final int FIRST_SCORE = 32;
    private static final int BEST_SCORE = 256;
    private static final long NANOS_FOR_A_POINT = TimeUnit.MICROSECONDS.toNanos(100);

    private final LongSupplier nanoTime;
    private final Runnable giveWay;
    private volatile int score = FIRST_SCORE;
    private volatile long restNanos = FIRST_REST_NANOS;
    private volatile long restsUntil;

    public Yielding() {
        this(System::nanoTime, Thread::yield);
    }

    Yielding(LongSupplier nanoTime, Runnable giveWay) {
        this.nanoTime = nanoTime;
        this.giveWay = giveWay;
        restsUntil = nanoTime.getAsLong();
    }

    /** Returns whether the wait is over. If it is not, the caller sleeps. */
    public boolean until(BooleanSupplier over) {
        long start = nanoTime.getAsLong();
        if (start - restsUntil < 0) {
            return false;
        }
        boolean isOver = over.getAsBoolean();
        long now = start;
        for (int turn = 0; !isOver && turn < MOST_TURNS && now - start < LONGEST_NANOS; turn++) {
            giveWay.run();
            isOver = over.getAsBoolean();
            now = nanoTime.getAsLong();
        }
        if (isOver && now - start < LONGEST_NANOS) {
            reward();
        } else {
            penalize(now, now - start);
        }
        return isOver;
    }

    private void reward() {
        int before = score;
        if (before < BEST_SCORE) {
            score = before + 1;
        } else if (restNanos != FIRST_REST_NANOS) {
            restNanos = FIRST_REST_NANOS;
        }
    }

    /** A busy thread may keep a yielded processor for milliseconds, which outweighs many successes. */
    private void penalize(long now, long tookNanos) {
        if (now - restsUntil < 0) {
            return;
        }
        long left = score - 1 - tookNanos / NANOS_FOR_A_POINT;
        score = left > 0 ? (int) left : FIRST_SCORE;
        if (left <= 0) {
            restsUntil = now + restNanos;
            restNanos = Math.min(2 * restNanos, LONGEST_REST_NANOS);
        }
    }
}
