package dev.parley.impl.store.common;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The most recent bodies, up to a number and a size. Ids are consecutive, so they index a ring. Not thread-safe. */
public final class BodyCache {

    private static final int BYTES_PER_SLOT = 1024;
    private static final int MIN_SLOTS = 16;

    private final long[] ids;
    private final @Nullable ByteBuffer[] bodies;
    private final int maxBytes;
    private int bytes;

    /** No body with a lower id is here. */
    private long oldest;

    public BodyCache(int maxBytes) {
        this.maxBytes = maxBytes;
        this.ids = new long[Integer.highestOneBit(Math.max(MIN_SLOTS, maxBytes / BYTES_PER_SLOT))];
        this.bodies = new ByteBuffer[ids.length];
    }

    public @Nullable ByteBuffer get(long id) {
        return ids[slotOf(id)] == id ? bodies[slotOf(id)] : null;
    }

    public void put(long id, ByteBuffer body) {
        if (body.remaining() > maxBytes / 8) {
            return;
        }
        evict(slotOf(id));
        oldest = Math.max(oldest, id - ids.length + 1);
        while (bytes + body.remaining() > maxBytes) {
            evict(slotOf(oldest++));
        }
        ids[slotOf(id)] = id;
        bodies[slotOf(id)] = body;
        bytes += body.remaining();
    }

    public void remove(long id) {
        if (ids[slotOf(id)] == id) {
            evict(slotOf(id));
        }
    }

    private void evict(int slot) {
        ByteBuffer body = bodies[slot];
        if (body != null) {
            bytes -= body.remaining();
            bodies[slot] = null;
        }
    }

    private int slotOf(long id) {
        return (int) id & (ids.length - 1);
    }
}
