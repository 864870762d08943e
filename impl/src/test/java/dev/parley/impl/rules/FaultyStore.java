package dev.parley.impl.rules;

import dev.parley.impl.simulation.ForwardingStore;
import dev.parley.impl.store.Store;
import dev.parley.impl.store.StoreFailure;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;

/** A real store whose disk can be made to look full, or to fail. */
final class FaultyStore extends ForwardingStore {

    volatile boolean nearlyFull;
    volatile boolean failing;

    private final AtomicLong bodiesPut = new AtomicLong();

    FaultyStore(Store store) {
        super(store);
    }

    @Override
    public void awaitDurable(long ticket) {
        if (failing) {
            throw new StoreFailure("The disk has failed", null);
        }
        super.awaitDurable(ticket);
    }

    @Override
    public boolean isNearlyFull() {
        return nearlyFull;
    }

    @Override
    public void putBody(long id, ByteBuffer bytes) {
        bodiesPut.incrementAndGet();
        super.putBody(id, bytes);
    }

    long bodiesPut() {
        return bodiesPut.get();
    }
}
