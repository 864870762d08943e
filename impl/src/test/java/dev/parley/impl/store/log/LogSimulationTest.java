package dev.parley.impl.store.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.impl.QuietBroker;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dparley.log.seeds=10000} runs more histories, and {@code -Dparley.log.firstSeed=N} starts at another. */
@ExtendWith(QuietBroker.class)
class LogSimulationTest {

    private static void simulate(long firstSeed, int seeds, Predicate<String> ignoredSyncs) {
        for (long seed = firstSeed; seed < firstSeed + seeds; seed++) {
            try {
                new LogSimulation(seed, ignoredSyncs).run();
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        "Repeat with -Dparley.log.seeds=1 -Dparley.log.firstSeed=" + seed + ": " + e, e);
            }
        }
    }

    @Test
    void nothingAcknowledgedIsLostAndNoBatchIsSplit() {
        simulate(Long.getLong("parley.log.firstSeed", 0), Integer.getInteger("parley.log.seeds", 300), name -> false);
    }

    @Test
    void aSeedAlwaysGivesTheSameHistory() {
        assertThat(new LogSimulation(7, name -> false).run())
                .isEqualTo(new LogSimulation(7, name -> false).run())
                .isNotEqualTo(new LogSimulation(8, name -> false).run());
    }

    @ParameterizedTest
    @ValueSource(strings = {".*\\.log", ".*\\.checkpoint\\..*", "(segment|spare).*", "store\\..*", "\\."})
    void aRemovedSyncIsCaught(String files) {
        assertThatThrownBy(() -> simulate(0, 100, name -> name.matches(files)))
                .hasMessageContaining("firstSeed=")
                .hasMessageFindingMatch("batches kept|failed of itself|is damaged|is missing");
    }
}
