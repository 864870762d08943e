package dev.parley.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.parley.benchmarks.contender.Ballast;
import dev.parley.benchmarks.contender.Contender;
import dev.parley.benchmarks.workload.Arena;
import dev.parley.benchmarks.workload.Traffic;
import dev.parley.benchmarks.workload.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ContendersTest {
    @ParameterizedTest
    @EnumSource(names = {"PARLEY", "CLASSIC", "CLASSIC_OPTIMIZED", "ARTEMIS_NIO", "ARTEMIS_AIO"})
    void eachEmbeddedContenderPassesTheChecksInItsOwnJvm(Contender contender) throws Exception {
        List<String> quickStart = List.of("-XX:TieredStopAtLevel=1");
        Entrant entrant = new Entrant(contender.toString(), contender, Arena.EMBEDDED, Ballast.NONE, 1, quickStart);
        // Between them these use every call of a client.
        List<Trial> trials = Stream.of(Workload.XA_REPLY, Workload.WHOLE_DIALOG, Workload.ROUND_TRIP)
                .map(workload -> new Trial(workload, 2, Traffic.standard(1024).onDialogs(16), ""))
                .toList();
        List<Result> results = new ArrayList<>();

        // As in a real run, a peer that hangs gets a second try, and Parley does not.
        try (Scratch scratch = new Scratch(Path.of("target"))) {
            new Tournament(1, 0, 0, 0, null).run(List.of(entrant), trials, scratch, results::add);
        }

        String obstacle = results.get(0).failures().getOrDefault(entrant.name(), "");
        assumeTrue(contender != Contender.ARTEMIS_AIO || !obstacle.startsWith("It cannot run here"), obstacle);
        assertThat(results).hasSameSizeAs(trials).allSatisfy(result -> {
            assertThat(result.scores()).as("%s", result).containsKey(entrant.name());
            assertThat(result.scores().get(entrant.name()).median())
                    .isPositive()
                    .isFinite();
        });
    }
}
