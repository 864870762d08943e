package dev.parley.impl.engine;

import dev.parley.Body;
import dev.parley.admin.Page;
import dev.parley.admin.PageRequest;
import dev.parley.impl.queues.Journal;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Cuts pages out of lists that are ordered by a positive key. */
final class Pages {

    private Pages() {}

    /** The values after the request's position that the mapper does not turn into null. */
    static <V, T> Page<T> of(
            NavigableMap<Long, V> source, PageRequest request, BiFunction<Long, V, @Nullable T> mapper) {
        List<T> rows = new ArrayList<>();
        long last = request.after();
        for (Map.Entry<Long, V> entry : source.tailMap(request.after(), false).entrySet()) {
            T row = mapper.apply(entry.getKey(), entry.getValue());
            if (row != null) {
                if (rows.size() == request.size()) {
                    return new Page<>(List.copyOf(rows), Optional.of(new PageRequest(last, request.size())));
                }
                rows.add(row);
                last = entry.getKey();
            }
        }
        return new Page<>(List.copyOf(rows), Optional.empty());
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
