package dev.parley.benchmarks.harness;

import dev.parley.benchmarks.contender.Contender;
import dev.parley.benchmarks.workload.Measurement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Measures every entrant in every trial, one trial after another. Entrants take turns in each round, so that a drift in
 * the machine's speed reaches all alike.
 *
 * @param rounds the measurements behind each score
 * @param seconds about how long each is timed
 * @param warmUpLimitSeconds the longest that a JVM is warmed
 * @param repeats how often a cell is run again if other processes disturbed it
 * @param recordings the folder for a flight recording of one more cell of Parley in each trial, if those are wanted
 */
public record Tournament(
        int rounds,
        double seconds,
        double warmUpLimitSeconds,
        int repeats,
        @Nullable Path recordings) {
    private static final int MAX_RESIZES = 3;

    /** A peer that gets less than this share of the best peer's first round is too far behind to be the best. */
    private static final double CONTENDING_SHARE = 0.6;

    /** The same with cells of a whole number of periods, so that each gets its share of something that recurs. */
    public Tournament inWhole(Duration period) {
        double each = period.toMillis() / 1e3;
        return new Tournament(rounds, Math.ceil(seconds / each) * each, warmUpLimitSeconds, repeats, recordings);
    }

    /** Hands over each row as soon as it is finished. */
    public void run(List<Entrant> entrants, List<Trial> trials, Scratch scratch, Consumer<Result> results)
            throws IOException, InterruptedException {
        List<Player> players = new ArrayList<>();
        try {
            for (Entrant entrant : entrants) {
                players.add(new Player(new Runner(entrant, trials, scratch), warmUpLimitSeconds));
            }
            for (Trial trial : trials) {
                results.accept(play(players, trial));
            }
        } finally {
            for (Player player : players) {
                player.close();
            }
        }
    }

    private Result play(List<Player> players, Trial trial) throws IOException, InterruptedException {
        Map<Player, List<Measurement>> measured = new LinkedHashMap<>();
        for (Player player : players) {
            if (player.readyFor(trial)) {
                measured.put(player, new ArrayList<>());
            }
        }
        List<Player> order = new ArrayList<>(measured.keySet());
        for (int round = 1; round <= rounds; round++) {
            for (Player player : List.copyOf(order)) {
                Measurement cell = measure(player, trial);
                if (cell == null) {
                    order.remove(player);
                    measured.remove(player);
                } else {
                    Objects.requireNonNull(measured.get(player)).add(cell);
                    announce(round, trial, player.name(), cell);
                }
            }
            if (round == 1) {
                order.removeAll(outclassed(trial, measured));
            }
            Collections.rotate(order, 1);
        }
        Map<String, Score> scores = new LinkedHashMap<>();
        measured.forEach((player, cells) -> scores.put(player.name(), Score.of(cells)));
        for (Player player : measured.keySet()) {
            record(player, trial);
        }
        Map<String, String> failures = new LinkedHashMap<>();
        players.forEach(player -> player.finish(trial).ifPresent(reason -> failures.put(player.name(), reason)));
        return new Result(trial, scores, failures);
    }

    private static List<Player> outclassed(Trial trial, Map<Player, List<Measurement>> firstRound) {
        Map<Player, Double> speeds = new HashMap<>();
        firstRound.forEach((player, cells) -> {
            if (player.runner().entrant().contender().isPeer() && !Score.disturbed(cells.get(0))) {
                speeds.put(player, trial.workload().advantage(cells.get(0).value(), 1));
            }
        });
        double best = speeds.values().stream().reduce(0.0, Math::max);
        speeds.values().removeIf(speed -> speed >= best * CONTENDING_SHARE);
        return List.copyOf(speeds.keySet());
    }

    private void record(Player player, Trial trial) throws IOException {
        if (recordings != null && player.runner().entrant().contender() == Contender.PARLEY) {
            Path file = Files.createDirectories(recordings)
                    .resolve((player.name() + " " + trial).replaceAll("\\W+", "-") + ".jfr");
            try {
                player.runner().record(trial, seconds, file);
                System.err.println("Recorded " + file);
            } catch (IOException e) {
                player.failed(trial, e);
            }
        }
    }

    /** Null for an entrant that has failed the trial for good. */
    private @Nullable Measurement measure(Player player, Trial trial) throws InterruptedException {
        while (player.readyFor(trial)) {
            try {
                return measure(player.runner(), trial);
            } catch (IOException e) {
                player.failed(trial, e);
            }
        }
        return null;
    }

    Measurement measure(Runner runner, Trial trial) throws IOException, InterruptedException {
        int resizes = 0;
        int repeated = 0;
        while (true) {
            Measurement measurement = runner.measure(trial, seconds);
            runner.awaitQuiet();
            if (resizes < MAX_RESIZES && runner.undersized(trial, measurement, seconds)) {
                resizes++;
            } else if (repeated < repeats && Score.disturbed(measurement)) {
                repeated++;
            } else {
                return measurement;
            }
        }
    }

    void announce(int round, Trial trial, String name, Measurement cell) {
        System.err.printf(
                Locale.ROOT,
                "Round %d/%d  %-36s %-18s %,11.0f %s  %5.2f s  %6.1f us of CPU each%s%n",
                round,
                rounds,
                trial,
                name,
                cell.value(),
                trial.workload().unit(),
                cell.seconds(),
                cell.cpuMicros(),
                Score.disturbed(cell) ? "  (disturbed)" : "");
    }
}
