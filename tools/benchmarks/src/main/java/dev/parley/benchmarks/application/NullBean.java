package dev.parley.benchmarks.application;

import dev.parley.benchmarks.nulladapter.NullListener;
import java.util.List;

/** Takes the null adapter's messages. */
public class NullBean implements NullListener {
    @Override
    public void onBodies(List<byte[]> bodies) {
        Deliveries deliveries = Deliveries.current();
        deliveries.take(bodies);
        if (deliveries.wantReplies()) {
            NullSubject.REPLIES.addAll(bodies);
        }
    }
}
