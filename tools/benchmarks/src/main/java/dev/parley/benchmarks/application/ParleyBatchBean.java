package dev.parley.benchmarks.application;

import dev.parley.Batch;
import dev.parley.BatchListener;
import dev.parley.Message;

/** Takes a batch in each transaction. */
public class ParleyBatchBean implements BatchListener {
    @Override
    public void onBatch(Batch batch) {
        Deliveries.current().take(batch.messages().stream().map(Message::bytes).toList());
    }
}
