package dev.parley.impl.store.postgres;

import dev.parley.impl.rules.Stores;
import dev.parley.impl.store.Store;
import java.nio.file.Path;
import java.util.concurrent.Executor;

/** Runs the rule tests on PostgreSQL, when the system property {@code parley.rules.stores} names this class. */
public final class PostgresStores implements Stores {
    private final Holder holder = new Holder(Holder.newInstance());

    @Override
    public Store open(Path directory, Executor threads) {
        return holder.open();
    }

    @Override
    public void close() {
        holder.close();
    }
}
