package dev.parley.impl.queues;

import dev.parley.impl.catalog.Catalog;
import dev.parley.impl.catalog.CatalogRows;
import dev.parley.impl.store.Store;
import dev.parley.impl.store.Table;
import dev.parley.impl.store.rows.DeadLetterRow;
import dev.parley.impl.store.rows.DelayRow;
import dev.parley.impl.store.rows.EndpointRow;
import dev.parley.impl.store.rows.GroupStateRow;
import dev.parley.impl.store.rows.MessageRow;
import dev.parley.impl.store.rows.NumberRow;
import dev.parley.impl.store.rows.PreparedRow;
import dev.parley.impl.store.rows.ProgressRow;
import dev.parley.impl.store.rows.UsedKeyRow;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rebuilds the state from a store's rows. */
public final class Loader implements Store.RowReader {

    private final Ledger ledger;
    private final DeadLetterBox deadLetters;
    private final Store.RowReader others;
    private final Map<Long, PreparedRow> prepared = new LinkedHashMap<>();
    private final Map<Long, Endpoint> endpoints = new HashMap<>();
    private @Nullable Catalog unpublished = new Catalog();

    private Loader(Ledger ledger, DeadLetterBox deadLetters, Store.RowReader others) {
        this.others = others;
        this.ledger = ledger;
        this.deadLetters = deadLetters;
    }

    /**
     * Returns the rows of prepared transactions, for the caller to restore.
     *
     * @param others takes the rows that other packages own
     */
    public static Map<Long, PreparedRow> load(
            Store store, Ledger ledger, DeadLetterBox deadLetters, Store.RowReader others) {
        Loader loader = new Loader(ledger, deadLetters, others);
        store.load(loader);
        loader.publishCatalog();
        return loader.prepared;
    }

    @Override
    public void row(Table table, long key, ByteBuffer row) throws IOException {
        switch (table) {
            case COUNTERS -> ledger.journal().loadCounter(key, NumberRow.parseFrom(row));
            case CATALOG -> Objects.requireNonNull(unpublished).put(CatalogRows.decode(row));
            case SHARED_BODIES -> ledger.bodies().loadShared(key, NumberRow.parseFrom(row));
            case ENDPOINTS -> {
                publishCatalog();
                Endpoint endpoint = ledger.provision(key, Identity.of(EndpointRow.parseFrom(row)));
                ledger.applyEstablished(endpoint);
                endpoints.put(key, endpoint);
                ledger.stirIfOneWay(endpoint);
            }
            case PROGRESS -> ledger.apply(endpoint(key), Progress.of(ProgressRow.parseFrom(row)));
            case MESSAGES -> {
                MessageRow message = MessageRow.parseFrom(row);
                ledger.apply(endpoint(message.getEndpoint()), key, message);
            }
            case DEAD_LETTERS -> deadLetters.apply(key, DeadLetterRow.parseFrom(row));
            case DELAYS -> ledger.delays().load(DelayRow.parseFrom(row));
            case GROUP_STATES -> {
                publishCatalog();
                ledger.states().load(key, GroupStateRow.parseFrom(row));
            }
            case USED_KEYS -> ledger.usedKeys().load(key, UsedKeyRow.parseFrom(row));
            case COMMIT_MARKS -> others.row(table, key, row);
            case PREPARED -> prepared.put(key, PreparedRow.parseFrom(row));
        }
    }

    private void publishCatalog() {
        if (unpublished != null) {
            unpublished.skipIdsBelow((int) ledger.journal().limit(Journal.Counter.DEFINITION));
            ledger.queues().publish(unpublished);
            unpublished = null;
        }
    }

    private Endpoint endpoint(long key) {
        Endpoint endpoint = endpoints.get(key);
        if (endpoint == null) {
            throw new IllegalStateException("A stored row refers to endpoint " + key + ", which is not stored");
        }
        return endpoint;
    }
}
