package dev.parley.impl.store.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.impl.QuietBroker;
import dev.parley.impl.store.log.SimulatedDisk.Fault;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Recovery's own empty frame begins like the one that ends a segment, so half of each can make a whole. */
@ExtendWith(QuietBroker.class)
class TornSegmentEndTest {

    @Test
    void aStoreOpensAfterAPowerCutBetweenSegmentsAndAFailedWriteInRecovery() {
        Random random = new Random(1);
        for (int round = 0; round < 5_000; round++) {
            SimulatedDisk disk = new SimulatedDisk(random.nextLong());
            byte[] body = new byte[SteppedStore.SIZES.firstSegmentBytes() + random.nextInt(64)];
            try (LogStore store = SteppedStore.open(disk).store()) {
                store.putBody(1, ByteBuffer.wrap(body));
                store.awaitDurable(store.seal());
                disk.failAfter(random.nextInt(7), Fault.POWER_CUT);
                assertThat(catchThrowable(() -> store.awaitDurable(store.seal())))
                        .isNotNull();
            }
            disk.failAfter(1 + random.nextInt(2), Fault.FAILED_WRITE);
            assertThat(catchThrowable(() -> SteppedStore.open(disk))).isNotNull();

            try (LogStore store = SteppedStore.open(disk).store()) {
                assertThat(store.readBody(1)).isEqualTo(body);
            }
        }
    }
}
