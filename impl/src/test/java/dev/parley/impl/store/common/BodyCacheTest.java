package dev.parley.impl.store.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BodyCacheTest {

    private final BodyCache cache = new BodyCache(16_000);

    private List<Integer> keptOf(int count, int size) {
        IntStream.rangeClosed(1, count).forEach(id -> cache.put(id, ByteBuffer.allocate(size)));
        return IntStream.rangeClosed(1, count)
                .filter(id -> cache.get(id) != null)
                .boxed()
                .toList();
    }

    @Test
    void keepsTheNewestBodiesThatFitItsBytes() {
        assertThat(keptOf(100, 2000)).containsExactly(93, 94, 95, 96, 97, 98, 99, 100);
    }

    @Test
    void keepsNoMoreSmallBodiesThanItHasSlots() {
        assertThat(keptOf(100, 1)).hasSize(16).startsWith(85);
    }

    @Test
    void leavesOutABodyThatWouldCrowdOutTheRest() {
        assertThat(keptOf(3, 2001)).isEmpty();
    }
}
