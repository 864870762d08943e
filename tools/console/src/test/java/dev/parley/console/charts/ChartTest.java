package dev.parley.console.charts;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChartTest {
    @Test
    void theNewestSampleIsOnTheRightAndTheTopIsARoundNumber() {
        Chart chart = Chart.depth(List.of(depth(0, 0), depth(20, 140), depth(40, 50)));

        assertThat(chart.top()).isEqualTo(200);
        assertThat(chart.span()).hasSeconds(40);
        assertThat(chart.series().get(0).latest()).isEqualTo(50);
        assertThat(chart.series().get(0).strokes()).containsExactly("0.0,100 0.0,100 50.0,30 100.0,75");
    }

    @Test
    void aTimeThatNobodyWatchedIsAGap() {
        Chart chart = Chart.depth(List.of(depth(0, 1), depth(10, 1), depth(100, 0)));

        assertThat(chart.series().get(0).strokes()).containsExactly("0.0,0 0.0,0 10.0,0", "99.0,100 100.0,100");
    }

    private static Sample depth(int second, long depth) {
        return new Sample(Instant.ofEpochSecond(second), depth, 0, 0);
    }
}
