package dev.parley.benchmarks.syncs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TraceTest {
    private static final String ASKED = "10 access(\"mark:asked\", R_OK) = -1 ENOENT (No such file or directory)";
    private static final String ANSWERED = "10 access(\"mark:answered\", R_OK <unfinished ...>";
    private static final String SYNC = "11    fdatasync(7)           = 0";
    private static final String SYNC_BEGINS = "11    fdatasync(7 <unfinished ...>";
    private static final String SYNC_ENDS = "11    <... fdatasync resumed>) = 0";

    @Test
    void aSyncOfAnyThreadBetweenTheCallAndItsAnswerCoversIt() {
        assertThat(Trace.of(List.of(ASKED, SYNC, ANSWERED, ASKED, SYNC_BEGINS, SYNC_ENDS, ANSWERED)))
                .isEqualTo(new Trace(2, 0, 2));
    }

    @Test
    void aSyncThatBeganBeforeTheCallDoesNotCoverIt() {
        assertThat(Trace.of(List.of(SYNC_BEGINS, ASKED, SYNC_ENDS, ANSWERED))).isEqualTo(new Trace(1, 1, 1));
    }

    @Test
    void aSyncThatEndsAfterTheAnswerDoesNotCoverIt() {
        assertThat(Trace.of(List.of(ASKED, SYNC_BEGINS, ANSWERED, SYNC_ENDS))).isEqualTo(new Trace(1, 1, 1));
    }

    @Test
    void oneSyncDoesNotCoverBothPhases() {
        assertThat(Trace.of(List.of(ASKED, SYNC, ANSWERED, ASKED, ANSWERED))).isEqualTo(new Trace(2, 1, 1));
    }

    @Test
    void aSyncThatFailsOrDoesNotWaitCoversNothing() {
        String failed = "11 fsync(7) = -1 EIO (Input/output error)";
        String unwaited = "11 msync(0x7f00, 4096, MS_ASYNC) = 0";

        assertThat(Trace.of(List.of(ASKED, failed, unwaited, ANSWERED))).isEqualTo(new Trace(1, 1, 0));
    }
}
