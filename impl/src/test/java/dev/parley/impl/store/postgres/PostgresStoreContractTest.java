package dev.parley.impl.store.postgres;

import dev.parley.impl.store.Store;
import dev.parley.impl.store.StoreContract;
import org.junit.jupiter.api.AfterEach;

class PostgresStoreContractTest extends StoreContract {
    private final Holder holder = new Holder(location());

    PostgresLocation location() {
        return Holder.newInstance();
    }

    @Override
    protected Store open() {
        return holder.open();
    }

    @AfterEach
    void leave() {
        holder.close();
    }
}
