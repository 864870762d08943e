package dev.parley.admin;

import java.time.Duration;
import java.util.List;

/**
 * A histogram of durations.
 *
 * @param count how many were measured
 * @param total their sum
 * @param buckets by ascending limit. What took longer than the last is only in the count
 */
public record Latency(long count, Duration total, List<Bucket> buckets) {
    /**
     * A cumulative count.
     *
     * @param limit the longest duration that it counts
     * @param count how many took at most that long
     */
    public record Bucket(Duration limit, long count) {}

    /** The average, or zero if nothing was measured. */
    public Duration mean() {
        return count == 0 ? Duration.ZERO : total.dividedBy(count);
    }

    /** The least limit that covers this share, from 0 to 1, of the durations, or else the last. Zero if there is none. */
    public Duration quantile(double share) {
        Duration limit = Duration.ZERO;
        for (int i = 0; count > 0 && i < buckets.size(); i++) {
            limit = buckets.get(i).limit();
            if (buckets.get(i).count() >= Math.max(1, share * count)) {
                break;
            }
        }
        return limit;
    }
}
