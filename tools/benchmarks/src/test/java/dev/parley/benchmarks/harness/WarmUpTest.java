package dev.parley.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WarmUpTest {
    private final WarmUp warmUp = new WarmUp();

    @Test
    void aJvmIsWarmOnceItsRateHasStoppedRising() {
        assertThat(Stream.of(100, 100, 200, 300, 310).map(speed -> warmUp.steadyAfter(speed, 5, 0)))
                .containsExactly(false, false, false, false, true);
    }

    @Test
    void aPlateauDoesNotCountWhileTheCompilerIsBusy() {
        assertThat(Stream.of(4.0, 8.0, 12.0, 12.1).map(compiled -> warmUp.steadyAfter(100, 5, compiled)))
                .containsExactly(false, false, false, true);
    }
}
