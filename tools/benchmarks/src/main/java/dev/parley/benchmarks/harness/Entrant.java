package dev.parley.benchmarks.harness;

import dev.parley.benchmarks.contender.Ballast;
import dev.parley.benchmarks.contender.Contender;
import dev.parley.benchmarks.workload.Arena;
import java.util.List;
import java.util.stream.Stream;

/** A column of a tournament: one broker in one JVM. */
public record Entrant(
        String name, Contender contender, Arena arena, Ballast ballast, int heapGibibytes, List<String> jvmOptions) {
    public Entrant with(String jvmOption) {
        List<String> options =
                Stream.concat(jvmOptions.stream(), Stream.of(jvmOption)).toList();
        return new Entrant(name, contender, arena, ballast, heapGibibytes, options);
    }
}
