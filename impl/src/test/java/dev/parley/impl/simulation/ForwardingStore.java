package dev.parley.impl.simulation;

import com.google.protobuf.MessageLite;
import dev.parley.admin.DiskUse;
import dev.parley.impl.store.Store;
import dev.parley.impl.store.Table;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.UUID;

/** A store that passes every call on, for tests to watch or spoil one of them. */
public class ForwardingStore implements Store {
    private final Store store;

    protected ForwardingStore(Store store) {
        this.store = store;
    }

    @Override
    public void put(Table table, long key, MessageLite row) {
        store.put(table, key, row);
    }

    @Override
    public void delete(Table table, long key) {
        store.delete(table, key);
    }

    @Override
    public void putBody(long id, ByteBuffer bytes) {
        store.putBody(id, bytes);
    }

    @Override
    public void deleteBody(long id) {
        store.deleteBody(id);
    }

    @Override
    public UUID id() {
        return store.id();
    }

    @Override
    public void load(RowReader reader) {
        store.load(reader);
    }

    @Override
    public long seal() {
        return store.seal();
    }

    @Override
    public void awaitDurable(long ticket) {
        store.awaitDurable(ticket);
    }

    @Override
    public byte[] readBody(long id) {
        return store.readBody(id);
    }

    @Override
    public Optional<DiskUse> diskUse() {
        return store.diskUse();
    }

    @Override
    public boolean isNearlyFull() {
        return store.isNearlyFull();
    }

    @Override
    public void close() {
        store.close();
    }
}
