package dev.parley.benchmarks;

import dev.parley.benchmarks.contender.Contender;
import dev.parley.benchmarks.harness.Result;
import dev.parley.benchmarks.harness.Score;
import dev.parley.benchmarks.workload.Workload;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row of the comparison: Parley beside the best peer. What was not run is null.
 *
 * @param ratio how many times better Parley is, so that higher is always better
 * @param target the ratio that Parley aims at
 * @param ceiling the null adapter's figure
 * @param contenders every contender's own score
 * @param failures what went wrong, by contender
 */
record Comparison(
        String workload,
        int threads,
        @Nullable Double parley,
        @Nullable Double peer,
        @Nullable String peerName,
        @Nullable Double ratio,
        @Nullable Double target,
        @Nullable Double ceiling,
        String unit,
        @Nullable Double parleySpread,
        @Nullable Double peerSpread,
        Map<String, Score> contenders,
        Map<String, String> failures) {

    static Comparison of(Result result) {
        Workload workload = result.trial().workload();
        Map<String, Score> scores = result.scores();
        Score parley = scores.get(Contender.PARLEY.toString());
        Score ceiling = scores.get(Contender.NULL_ADAPTER.toString());
        Optional<Map.Entry<String, Score>> best = scores.entrySet().stream()
                .filter(entry -> isPeer(entry.getKey()))
                .max(Comparator.comparingDouble(
                        entry -> workload.advantage(entry.getValue().median(), 1)));
        Score peer = best.map(Map.Entry::getValue).orElse(null);
        return new Comparison(
                workload.toString(),
                result.trial().threads(),
                parley == null ? null : parley.median(),
                peer == null ? null : peer.median(),
                best.map(Map.Entry::getKey).orElse(null),
                parley == null || peer == null ? null : workload.advantage(parley.median(), peer.median()),
                Targets.of(result.trial()),
                ceiling == null ? null : ceiling.median(),
                workload.unit(),
                parley == null ? null : parley.spread(),
                peer == null ? null : peer.spread(),
                scores,
                result.failures());
    }

    /** Also if it has a target, and no ratio against every peer. */
    boolean missesTarget() {
        return target != null && (ratio == null || ratio < target || lacksAPeer());
    }

    /** The one that failed may have been the best. */
    boolean lacksAPeer() {
        return failures.keySet().stream().anyMatch(name -> isPeer(name) && !contenders.containsKey(name));
    }

    private static boolean isPeer(String name) {
        return Stream.of(Contender.values())
                .anyMatch(peer -> peer.isPeer() && peer.toString().equals(name));
    }
}
