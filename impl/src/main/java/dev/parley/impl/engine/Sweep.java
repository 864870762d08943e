package dev.parley.impl.engine;

import dev.parley.admin.Monitoring;
import dev.parley.admin.Page;
import dev.parley.admin.PageRequest;
import dev.parley.impl.queues.Delay;
import dev.parley.impl.queues.Endpoint;
import dev.parley.impl.queues.Ordered;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Walks a long list in short critical sections, so that work goes on meanwhile. Visitors run under the lock. */
final class Sweep {
    /** About a tenth of a millisecond. */
    static final int STEP = 1_000;

    private static final long DONE = -1;

    private Sweep() {}

    /** Visits the values after a key, until the visitor answers false. Those added meanwhile are left out. */
    static <V> void until(Engine engine, Ordered<V> source, long after, BiPredicate<Long, V> visitor) {
        long last = engine.lock.call(source::lastKey);
        long position = Math.max(0, after);
        while (position != DONE && position < last) {
            long from = position;
            position = engine.lock.call(() -> step(source, from, last, visitor));
        }
    }

    /** Returns the key to go on after. */
    private static <V> long step(Ordered<V> source, long after, long last, BiPredicate<Long, V> visitor) {
        int[] visited = {0};
        long[] position = {DONE};
        source.visitAfter(after, (key, value) -> {
            if (key > last || !visitor.test(key, value)) {
                return false;
            }
            position[0] = ++visited[0] == STEP ? key : DONE;
            return position[0] == DONE;
        });
        return position[0];
    }

    static <V> void all(Engine engine, Ordered<V> source, BiConsumer<Long, V> visitor) {
        until(engine, source, 0, (key, value) -> {
            visitor.accept(key, value);
            return true;
        });
    }

    /**
     * Visits the members of an unordered list of endpoints. A walk cannot resume in such a list, so for a long one it
     * visits every endpoint, and the visitor has to tell them apart.
     */
    static void among(Engine engine, Supplier<Iterator<Endpoint>> members, Consumer<Endpoint> visitor) {
        boolean done = engine.lock.call(() -> {
            List<Endpoint> few = new ArrayList<>();
            Iterator<Endpoint> rest = members.get();
            while (rest.hasNext() && few.size() < STEP) {
                few.add(rest.next());
            }
            if (rest.hasNext()) {
                return false;
            }
            few.forEach(visitor);
            return true;
        });
        if (!done) {
            all(engine, engine.ledger.endpoints(), (key, endpoint) -> visitor.accept(endpoint));
        }
    }

    /** Senders cannot keep ahead of it for long, since visiting a delay is far cheaper than storing one. */
    static void delays(Engine engine, Consumer<Delay> visitor) {
        long position = 0;
        while (position != DONE) {
            long from = position;
            position = engine.lock.call(() -> {
                int visited = 0;
                for (Delay delay : engine.ledger.delays().after(from)) {
                    visitor.accept(delay);
                    if (++visited == STEP) {
                        return delay.number;
                    }
                }
                return DONE;
            });
        }
    }

    /** A page of the values that the mapper does not turn into null. It returns once what it shows is durable. */
    static <V, T> Page<T> page(
            Engine engine, Ordered<V> source, PageRequest request, BiFunction<Long, V, @Nullable T> mapper) {
        PageRequest bounded = bounded(request);
        NavigableMap<Long, T> rows = new TreeMap<>();
        until(engine, source, bounded.after(), (key, value) -> {
            T row = mapper.apply(key, value);
            if (row != null) {
                rows.put(key, row);
            }
            return rows.size() <= bounded.size();
        });
        awaitDurable(engine);
        return Pages.of(rows, bounded, (key, row) -> row);
    }

    static PageRequest bounded(PageRequest request) {
        return new PageRequest(request.after(), Math.min(request.size(), Monitoring.MAX_ROWS));
    }

    static void awaitDurable(Engine engine) {
        engine.ledger.journal().runDurably(() -> {});
    }
}
