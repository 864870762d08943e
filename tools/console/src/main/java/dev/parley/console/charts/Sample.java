package dev.parley.console.charts;

import dev.parley.admin.QueueStatus;
import java.time.Instant;
import java.util.List;

/** The figures of one queue, or of all together, at one moment. Rates are per second. */
public record Sample(Instant at, long depth, double arrived, double received) {
    static Sample of(Instant at, List<QueueStatus> queues) {
        return new Sample(
                at,
                queues.stream().mapToLong(queue -> queue.monitor().depth()).sum(),
                queues.stream()
                        .mapToDouble(queue -> queue.arrived().perSecond())
                        .sum(),
                queues.stream()
                        .mapToDouble(queue -> queue.received().perSecond())
                        .sum());
    }
}
