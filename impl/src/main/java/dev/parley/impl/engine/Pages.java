package dev.parley.impl.engine;

import dev.parley.Body;
import dev.parley.admin.Page;
import dev.parley.admin.PageRequest;
import dev.parley.impl.queues.Journal;
import dev.parley.impl.queues.Ordered;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Cuts pages out of lists that are ordered by a positive key. */
final class Pages {

    private Pages() {}

    static <V, T> Page<T> of(
            NavigableMap<Long, V> source, PageRequest request, BiFunction<Long, V, @Nullable T> mapper) {
        return of(Ordered.of(source), request, mapper);
    }

    /** The values after the request's position that the mapper does not turn into null. */
    static <V, T> Page<T> of(Ordered<V> source, PageRequest request, BiFunction<Long, V, @Nullable T> mapper) {
        List<T> rows = new ArrayList<>();
        long[] last = {request.after()};
        boolean[] more = {false};
        source.visitAfter(request.after(), (key, value) -> {
            T row = mapper.apply(key, value);
            more[0] = row != null && rows.size() == request.size();
            if (row != null && !more[0]) {
                rows.add(row);
                last[0] = key;
            }
            return !more[0];
        });
        return new Page<>(
                List.copyOf(rows), more[0] ? Optional.of(new PageRequest(last[0], request.size())) : Optional.empty());
    }

    /** A row whose body has yet to be read, outside the engine's lock. */
    record Unread<T>(long key, long bodyId, @Nullable Charset charset, Function<Body, T> row) {}

    /** Leaves out the rows that have gone meanwhile, and ends the page early when the bodies are large. */
    static <T> Page<T> withBodies(Page<Unread<T>> page, PageRequest request, Journal journal) {
        List<T> rows = new ArrayList<>();
        long bytes = 0;
        long last = request.after();
        for (Unread<T> unread : page.rows()) {
            if (bytes > MOST_BODY_BYTES) {
                return new Page<>(List.copyOf(rows), Optional.of(new PageRequest(last, request.size())));
            }
            Body body = journal.read(unread.bodyId(), unread.charset());
            if (body != null) {
                rows.add(unread.row().apply(body));
                bytes += body.size();
            }
            last = unread.key();
        }
        return new Page<>(List.copyOf(rows), page.next());
    }

    static final int MOST_BODY_BYTES = 32 << 20;
}
