package dev.parley.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.benchmarks.workload.Measurement;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScoreTest {
    @Test
    void aScoreIsTheMedianWithTheRangeOverIt() {
        Score score = Score.of(List.of(
                new Measurement(130, 1, 7, 0, 0),
                new Measurement(80, 1, 9, 0.5, 0),
                new Measurement(100, 1, 5, 0.2, 0)));

        assertThat(score).isEqualTo(new Score(100, 0.5, 7, 3, 1));
    }

    @Test
    void anEvenNumberOfRoundsTakesTheMeanOfTheMiddleTwo() {
        assertThat(Score.of(List.of(new Measurement(10, 1, 1, 0, 0), new Measurement(30, 1, 1, 0, 0)))
                        .median())
                .isEqualTo(20);
    }
}
