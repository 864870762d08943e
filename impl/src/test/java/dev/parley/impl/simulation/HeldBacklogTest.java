package dev.parley.impl.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import dev.parley.Dialog;
import dev.parley.Send;
import dev.parley.impl.store.Table;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A store stops at a batch of 1 GiB, so however much a dialog holds, it must become dead letters over several. */
class HeldBacklogTest extends OnAFleet {
    private static final int COUNT = 2_500;
    private static final Send BULKY = Send.of(Dialog.DEFAULT, "x").withHeader("h", "v".repeat(16_000));

    private int mostLettersInABatch;

    @BeforeEach
    void countLetters() {
        north.machine.storeWrapper = store -> new ForwardingStore(store) {
            private int letters;

            @Override
            public void put(Table table, long key, MessageLite row) {
                letters += table == Table.DEAD_LETTERS ? 1 : 0;
                super.put(table, key, row);
            }

            @Override
            public long seal() {
                mostLettersInABatch = Math.max(mostLettersInABatch, letters);
                letters = 0;
                return super.seal();
            }
        };
        fleet.crash(north);
    }

    @Test
    void whenASideInThisInstanceEnds() {
        north.hosting("stock");
        UUID handle = north.begin(Dialog.from("shop").to("stock"), "hello");
        UUID target = north.take("stock").get(0).handle();
        north.sql("ALTER QUEUE stock WITH STATUS = OFF");
        pileUp(handle);
        north.end(target);
        assertThat(north.receive("shop")).containsExactly("EndDialog");
        assertKeptInParts();
    }

    @Test
    void whenTheFarInstanceAnswersThatItsSideHasEnded() {
        pileUp(established());
        south.end(south.onlyHandle());
        fleet.settle();
        assertThat(north.receive("shop")).containsExactly("EndDialog");
        assertKeptInParts();
    }

    @Test
    void whenOnlyTheFarSidesEndGetsThrough() {
        UUID handle = established();
        south.reachable = false;
        fleet.connections.forEach(Fleet.Connection::cut);
        pileUp(handle);
        south.end(south.onlyHandle());
        fleet.settle();
        assertThat(north.receive("shop")).containsExactly("EndDialog");
        assertKeptInParts();
    }

    @Test
    void whenAnEndedSideExpires() {
        south.reachable = false;
        UUID handle = north.begin(DIALOG.withLifetime(Duration.ofSeconds(10)));
        pileUp(handle);
        north.end(handle);
        fleet.advance(Duration.ofSeconds(10));
        IntStream.range(0, 10).forEach(part -> fleet.advance(Duration.ofMillis(1)));
        assertThat(north.endpoints()).isEmpty();
        assertKeptInParts();
    }

    private void pileUp(UUID handle) {
        north.commit(work -> IntStream.range(0, COUNT).forEach(i -> work.sendOn(List.of(handle), BULKY)));
    }

    private void assertKeptInParts() {
        assertThat(north.broker().views().totals().deadLetters()).isEqualTo(COUNT);
        assertThat(north.held()).isEmpty();
        assertThat(mostLettersInABatch).isLessThan(COUNT / 2);
    }
}
