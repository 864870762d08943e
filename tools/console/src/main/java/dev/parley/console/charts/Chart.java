package dev.parley.console.charts;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * One or two series in a box of 100 by 100, with the present on the right.
 *
 * @param span the time that the width stands for
 * @param top the value that the height stands for
 */
public record Chart(String title, Duration span, double top, List<Series> series) {
    private static final Duration SHORTEST_SPAN = Duration.ofSeconds(30);
    /** Nobody watched for longer than this, so the line has a gap and does not guess. */
    private static final Duration GAP = Duration.ofSeconds(20);

    /**
     * A line.
     *
     * @param strokes the {@code points} of an SVG polyline for each unbroken stretch
     */
    public record Series(String name, double latest, List<String> strokes) {}

    private record Measure(String name, ToDoubleFunction<Sample> value) {}

    public static Chart rates(List<Sample> samples) {
        return of(
                "Messages a second",
                samples,
                List.of(new Measure("In", Sample::arrived), new Measure("Out", Sample::received)));
    }

    public static Chart depth(List<Sample> samples) {
        return of("Depth", samples, List.of(new Measure("Unread", sample -> (double) sample.depth())));
    }

    private static Chart of(String title, List<Sample> samples, List<Measure> measures) {
        if (samples.isEmpty()) {
            return new Chart(title, SHORTEST_SPAN, 1, List.of());
        }
        Sample last = samples.get(samples.size() - 1);
        Duration span = Collections.max(
                List.of(SHORTEST_SPAN, Duration.between(samples.get(0).at(), last.at())));
        double top = roundUp(measures.stream()
                .flatMapToDouble(measure -> samples.stream().mapToDouble(measure.value()))
                .max()
                .orElse(0));
        return new Chart(
                title,
                span,
                top,
                measures.stream()
                        .map(measure -> new Series(
                                measure.name(),
                                measure.value().applyAsDouble(last),
                                strokes(samples, measure.value(), span, top)))
                        .toList());
    }

    private static List<String> strokes(
            List<Sample> samples, ToDoubleFunction<Sample> value, Duration span, double top) {
        Instant end = samples.get(samples.size() - 1).at();
        List<StringBuilder> strokes = new ArrayList<>();
        Instant previous = Instant.MIN;
        for (Sample sample : samples) {
            double x = 100 - 100.0 * Duration.between(sample.at(), end).toMillis() / span.toMillis();
            double y = 100 - 100 * value.applyAsDouble(sample) / top;
            if (sample.at().minus(GAP).isAfter(previous)) {
                // A lead-in, or a sample on its own would draw nothing.
                strokes.add(new StringBuilder(point(Math.max(0, x - 1), y)));
            }
            strokes.get(strokes.size() - 1).append(' ').append(point(x, y));
            previous = sample.at();
        }
        return strokes.stream().map(StringBuilder::toString).toList();
    }

    private static String point(double x, double y) {
        return Math.round(x * 10) / 10.0 + "," + Math.round(y);
    }

    /** The next of 1, 2, 5, 10, 20 and so on. */
    private static double roundUp(double value) {
        double power = Math.pow(10, Math.floor(Math.log10(Math.max(1, value))));
        return power
                * IntStream.of(1, 2, 5)
                        .filter(step -> step * power >= value)
                        .findFirst()
                        .orElse(10);
    }
}
