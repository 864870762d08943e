package dev.parley.impl.store.common;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GatheringTest {

    private static final long SYNC_NANOS = 100_000;

    private final Gathering gathering = new Gathering();
    private long now;

    private void sync(int present, int committers) {
        gathering.syncStarted(present);
        now += SYNC_NANOS;
        gathering.syncEnded(committers, now - SYNC_NANOS, now);
    }

    @Test
    void aLoneCommitterNeverWaits() {
        for (int round = 0; round < 50; round++) {
            assertThat(gathering.remainingNanos(1, now)).isNotPositive();
            sync(1, 1);
        }
    }

    @Test
    void waitsForTheLastRoundsCommittersButNoLongerThanASync() {
        for (int round = 0; round < 50; round++) {
            sync(8, 8);
        }
        assertThat(gathering.remainingNanos(7, now)).isBetween(SYNC_NANOS / 4, SYNC_NANOS);
        assertThat(gathering.remainingNanos(8, now)).isNotPositive();
        assertThat(gathering.remainingNanos(1, now + SYNC_NANOS)).isNotPositive();
    }

    @Test
    void waitsThatBringNobodyBecomeRare() {
        int waits = 0;
        for (int round = 0; round < 1000; round++) {
            waits += gathering.remainingNanos(1, now) > 0 ? 1 : 0;
            sync(1, 2);
        }
        assertThat(waits).isBetween(5, 30);
    }
}
