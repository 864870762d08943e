package dev.parley.impl.engine;

import dev.parley.admin.BodyPreview;
import dev.parley.admin.MessagePreview;
import dev.parley.admin.Page;
import dev.parley.admin.PageRequest;
import dev.parley.impl.catalog.Queue;
import dev.parley.impl.monitoring.BodyText;
import dev.parley.impl.queues.Endpoint;
import dev.parley.impl.queues.Identity;
import dev.parley.impl.queues.QueueState;
import dev.parley.impl.queues.Slot;
import dev.parley.impl.queues.StoredMessage;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lists messages with the starts of their bodies. One serves one call, and bounds how much that call reads. */
final class Previews {
    /** A store reads only whole bodies. Once a call has read this much, it shows only small ones. */
    private static final long MOST_BYTES_READ = 16 << 20;

    private static final int SMALL_BYTES = 16 << 10;

    /** A message whose body has yet to be read, outside the lock. */
    record Found(Identity side, MessagePreview.Place place, int attempt, StoredMessage message) {
        static Found of(Endpoint endpoint, Slot slot, StoredMessage message) {
            MessagePreview.Place place = slot == Slot.HELD
                    ? MessagePreview.Place.HELD
                    : slot == Slot.RETAINED_SENT
                            ? MessagePreview.Place.SENT
                            : slot == Slot.RETAINED_RECEIVED
                                    ? MessagePreview.Place.RECEIVED
                                    : endpoint.isTaken(slot, message)
                                            ? MessagePreview.Place.RECEIVING
                                            : MessagePreview.Place.READY;
            return new Found(endpoint.identity(), place, endpoint.progress().failures() + 1, message);
        }
    }

    private final Engine engine;
    private long bytesRead;

    Previews(Engine engine) {
        this.engine = engine;
    }

    Page<MessagePreview> ofQueue(String name, PageRequest page) {
        Queue queue = engine.ledger.lookup().queue(null, name);
        QueueState state = engine.lock.call(() -> engine.ledger.queues().of(queue));
        return oldest(state::occupied, endpoint -> endpoint.group().queue() == state, Snapshots.IN_QUEUE, page);
    }

    Page<MessagePreview> held(PageRequest page) {
        return oldest(() -> engine.ledger.holding().iterator(), Endpoint::hasHeld, List.of(Slot.HELD), page);
    }

    /** Leaves out the messages that have gone meanwhile. */
    List<MessagePreview> read(List<Found> messages) {
        Sweep.awaitDurable(engine);
        List<MessagePreview> rows = new ArrayList<>();
        for (Found found : messages) {
            StoredMessage message = found.message();
            body(message.bodyId, message.bodySize, message.format.charset())
                    .ifPresent(body -> rows.add(new MessagePreview(
                            message.id,
                            found.place(),
                            found.side().handle(),
                            found.side().group(),
                            found.side().service(),
                            found.side().farService(),
                            message.sequence,
                            message.format.type(),
                            Instant.ofEpochMilli(message.enqueuedAt),
                            found.attempt(),
                            body)));
        }
        return List.copyOf(rows);
    }

    /** Empty if the body has been deleted. */
    Optional<BodyPreview> body(long id, int size, @Nullable Charset charset) {
        if (size > SMALL_BYTES && bytesRead + size > MOST_BYTES_READ) {
            return Optional.of(new BodyPreview(size, charset == null, "", true));
        }
        bytesRead += size;
        return Optional.ofNullable(engine.ledger.journal().read(id, charset)).map(BodyText::preview);
    }

    private Page<MessagePreview> oldest(
            Supplier<Iterator<Endpoint>> members, Predicate<Endpoint> isMember, List<Slot> slots, PageRequest request) {
        PageRequest page = Sweep.bounded(request);
        NavigableMap<Long, Found> oldest = new TreeMap<>();
        long[] bound = {Long.MAX_VALUE};
        Sweep.among(engine, members, endpoint -> {
            for (Slot slot : isMember.test(endpoint) ? slots : List.<Slot>of()) {
                for (StoredMessage message = endpoint.first(slot);
                        message != null && message.id < bound[0];
                        message = message.next()) {
                    if (message.id > page.after()) {
                        oldest.put(message.id, Found.of(endpoint, slot, message));
                        if (oldest.size() > page.size() + 1) {
                            bound[0] = oldest.pollLastEntry().getKey();
                        }
                    }
                }
            }
        });
        Page<Found> found = Pages.of(oldest, page, (id, row) -> row);
        return new Page<>(read(found.rows()), found.next());
    }
}
