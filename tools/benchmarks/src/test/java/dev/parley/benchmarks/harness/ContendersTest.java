package dev.parley.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.parley.benchmarks.contender.Ballast;
import dev.parley.benchmarks.contender.Contender;
import dev.parley.benchmarks.workload.Arena;
import dev.parley.benchmarks.workload.Traffic;
import dev.parley.benchmarks.workload.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ContendersTest {
    @ParameterizedTest
    @EnumSource(names = {"PARLEY", "CLASSIC", "CLASSIC_OPTIMIZED", "ARTEMIS_NIO", "ARTEMIS_AIO"})
    void eachEmbeddedContenderPassesTheChecksInItsOwnJvm(Contender contender) throws Exception {
        List<String> quickStart = List.of("-XX:TieredStopAtLevel=1");
        Entrant entrant = new Entrant(contender.toString(), contender, Arena.EMBEDDED, Ballast.NONE, 1, quickStart);
        try (Scratch scratch = new Scratch(Path.of("target"));
                Runner runner = new Runner(entrant, List.of(), scratch)) {
            Optional<String> obstacle = runner.start();
            assumeTrue(obstacle.isEmpty() || contender != Contender.ARTEMIS_AIO, obstacle::orElseThrow);

            // Between them these use every call of a client.
            for (Workload workload : List.of(Workload.XA_REPLY, Workload.WHOLE_DIALOG, Workload.ROUND_TRIP)) {
                Trial trial = new Trial(workload, 2, Traffic.standard(1024).onDialogs(16), "");
                assertThat(runner.measure(trial, 0).value())
                        .as("%s", trial)
                        .isPositive()
                        .isFinite();
            }
        }
    }
}
