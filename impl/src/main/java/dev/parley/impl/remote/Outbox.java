package dev.parley.impl.remote;

import com.google.protobuf.MessageLite;
import dev.parley.impl.network.Channel;
import dev.parley.impl.remote.wire.Frame;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What one side has yet to write. A thread of its own writes it, so that nobody blocks on the network, an interrupt
 * cannot close the channel, and what many threads add meanwhile leaves in one frame.
 */
final class Outbox implements Runnable {
    /** A larger frame holds a single item. */
    static final int SHARED_FRAME_BYTES = 128 << 10;

    static final int MAX_ITEMS_IN_FRAME = 1_024;

    private static final System.Logger LOG = System.getLogger(Outbox.class.getName());
    private static final int ITEM_OVERHEAD_BYTES = SHARED_FRAME_BYTES / MAX_ITEMS_IN_FRAME;
    private static final long CROWDED_BYTES = 16 << 20;

    private static final class Waiting {
        final Frame.Builder frame = Frame.newBuilder();
        long bytes;
    }

    private final Channel channel;

    // Guarded by this object's monitor.
    private final ArrayDeque<Waiting> waiting = new ArrayDeque<>();
    private long bytes;
    private boolean closed;

    Outbox(Channel channel) {
        this.channel = channel;
    }

    /** @param putter adds the item to a frame */
    synchronized <T extends MessageLite> void add(T item, BiConsumer<Frame.Builder, T> putter) {
        if (closed) {
            return;
        }
        long size = (long) item.getSerializedSize() + ITEM_OVERHEAD_BYTES;
        Waiting last = waiting.peekLast();
        if (last == null || last.bytes + size > SHARED_FRAME_BYTES) {
            last = new Waiting();
            waiting.add(last);
            notifyAll();
        }
        putter.accept(last.frame, item);
        last.bytes += size;
        bytes += size;
    }

    /** Waits while the other side is behind with its reading. */
    synchronized void awaitRoom() {
        while (bytes > CROWDED_BYTES && !closed) {
            try {
                wait();
            } catch (InterruptedException e) {
                LOG.log(System.Logger.Level.DEBUG, "An interrupt has come too late for its call", e);
            }
        }
    }

    /** Closes the channel, and drops what has not been written. */
    void close() {
        synchronized (this) {
            closed = true;
            waiting.clear();
            notifyAll();
        }
        channel.close();
    }

    @Override
    public void run() {
        try {
            for (Frame frame = take(); frame != null; frame = take()) {
                channel.write(frame);
            }
        } catch (IOException | InterruptedException e) {
            LOG.log(System.Logger.Level.DEBUG, "Cannot write to a connection", e);
        } finally {
            close();
        }
    }

    private synchronized @Nullable Frame take() throws InterruptedException {
        while (waiting.isEmpty() && !closed) {
            wait();
        }
        Waiting first = waiting.poll();
        if (first == null) {
            return null;
        }
        if (bytes > CROWDED_BYTES) {
            notifyAll();
        }
        bytes -= first.bytes;
        return first.frame.build();
    }
}
