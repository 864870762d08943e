package dev.parley.impl.rules;

import dev.parley.impl.store.Store;
import dev.parley.impl.store.log.LogStore;
import java.nio.file.Path;
import java.util.concurrent.Executor;

/**
 * The kind of store that the rules are tested on. The system property {@code parley.rules.stores} may name another
 * implementation, of which each test gets a new instance.
 */
public interface Stores extends AutoCloseable {
    static Stores chosen() {
        String name = System.getProperty("parley.rules.stores");
        if (name == null) {
            return (directory, threads) -> LogStore.open(directory.resolve("data"), threads);
        }
        try {
            return Class.forName(name).asSubclass(Stores.class).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("parley.rules.stores names no kind of store: " + name, e);
        }
    }

    /** Opens the test's one store: empty at first, and as it was left after a restart or a failure. */
    Store open(Path directory, Executor threads);

    /** Runs after the test. */
    @Override
    default void close() {}
}
