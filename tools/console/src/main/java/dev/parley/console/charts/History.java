package dev.parley.console.charts;

import dev.parley.admin.Monitoring;
import dev.parley.admin.QueueStatus;
import dev.parley.admin.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The figures that pages have read in the last minutes. All users share it, and it has no thread of its own, so a
 * console that nobody watches costs the broker nothing. Its monitor guards its fields.
 */
public final class History {
    static final Duration LENGTH = Duration.ofMinutes(5);
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    private record Moment(Sample total, Map<Integer, Sample> queues) {}

    private final ArrayDeque<Moment> moments = new ArrayDeque<>();
    private @Nullable Status latest;
    private long latestNanos;

    /** The broker's status now. */
    public Status read(Monitoring monitoring) {
        Status status = monitoring.status();
        remember(status);
        return status;
    }

    /** A status of the last two seconds, so that any number of open tabs cost the broker as much as one. */
    public Status readRecent(Monitoring monitoring) {
        return recent().orElseGet(() -> read(monitoring));
    }

    public synchronized List<Sample> total() {
        return moments.stream().map(Moment::total).toList();
    }

    public synchronized List<Sample> of(QueueStatus queue) {
        return moments.stream()
                .flatMap(moment ->
                        Stream.ofNullable(moment.queues().get(queue.monitor().queueId())))
                .toList();
    }

    private synchronized Optional<Status> recent() {
        return Optional.ofNullable(latest).filter(status -> System.nanoTime() - latestNanos < INTERVAL.toNanos());
    }

    private synchronized void remember(Status status) {
        latest = status;
        latestNanos = System.nanoTime();
        Instant now = status.at();
        // The newest moment gives way to this one unless it is a whole interval after the one before it.
        Moment newest = moments.pollLast();
        if (newest != null
                && (moments.isEmpty()
                        || !newest.total()
                                .at()
                                .isBefore(moments.getLast().total().at().plus(INTERVAL)))) {
            moments.add(newest);
        }
        moments.removeIf(moment ->
                moment.total().at().isAfter(now) || moment.total().at().isBefore(now.minus(LENGTH)));
        Map<Integer, Sample> queues = new HashMap<>();
        status.queues().forEach(queue -> queues.put(queue.monitor().queueId(), Sample.of(now, List.of(queue))));
        moments.add(new Moment(Sample.of(now, status.queues()), queues));
    }
}
