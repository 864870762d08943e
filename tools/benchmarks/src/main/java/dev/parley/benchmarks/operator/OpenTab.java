package dev.parley.benchmarks.operator;

import dev.parley.benchmarks.harness.Series;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** An overview that is left open: as the console's script does, it pauses after each answer and asks again. */
public final class OpenTab implements Series.Activity {
    public static final Duration PAUSE = Duration.ofSeconds(3);

    private final CountDownLatch closed = new CountDownLatch(1);
    private final FutureTask<Boolean> refreshing;

    /** Tells how many milliseconds each refresh took. */
    public OpenTab(ConsoleSession session, Consumer<Double> times) {
        refreshing = new FutureTask<>(() -> {
            // Half a pause first, so that a cell of one period has its refresh in the middle.
            for (long pause = PAUSE.toMillis() / 2;
                    !closed.await(pause, TimeUnit.MILLISECONDS);
                    pause = PAUSE.toMillis()) {
                times.accept(Answers.millis(() -> session.refresh("overview")));
            }
            return true;
        });
        new Thread(refreshing, "open-tab").start();
    }

    @Override
    public void stop() throws IOException, InterruptedException {
        closed.countDown();
        try {
            refreshing.get();
        } catch (ExecutionException e) {
            throw new IOException("A refresh failed: " + e.getCause(), e);
        }
    }
}
