package dev.parley.impl.client;

import dev.parley.impl.broker.Broker;
import dev.parley.impl.broker.Settings;
import dev.parley.impl.engine.LocalBroker;
import dev.parley.impl.remote.ControlSocket;
import dev.parley.impl.store.Store;
import dev.parley.impl.store.log.LogStore;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How to start a broker on a directory, checked as it is given. Errors use the adapter's property names. */
public final class BrokerOptions {

    private static final System.Logger LOG = System.getLogger(BrokerOptions.class.getName());

    private static final Duration LONGEST = Duration.ofDays(36_500);

    /** A transaction is one batch, and the store takes batches of up to 1 GiB. */
    private static final int LARGEST_TRANSACTION = 512 << 20;

    private final Path directory;
    private final List<Path> definitions = new ArrayList<>();
    private @Nullable UUID storeId;
    private @Nullable StoreIdFile storeIdFile;
    private boolean controlSocket = true;
    private Duration stopTimeout = BrokerClient.DEFAULT_STOP_TIMEOUT;

    private final Settings defaults = Settings.defaults();
    private Duration lockTimeout = defaults.lockTimeout();
    private Duration completionTimeout = defaults.completionTimeout();
    private Duration readerIdleTimeout = defaults.readerIdleTimeout();
    private Duration deadLetterRetention = defaults.deadLetterRetention();
    private int defaultMaxReaders = defaults.defaultMaxReaders();
    private int maxBodyBytes = defaults.maxBodyBytes();
    private long maxTransactionBytes = defaults.maxTransactionBytes();
    private long backlogMemoryBytes = defaults.backlogMemoryBytes();

    public BrokerOptions(Path directory) {
        this.directory = directory.toAbsolutePath().normalize();
    }

    public void definitions(Path fileOrFolder) {
        definitions.add(Objects.requireNonNull(fileOrFolder, "fileOrFolder"));
    }

    public void storeId(UUID id) {
        storeId = Objects.requireNonNull(id, "id");
    }

    public void controlSocket(boolean offered) {
        controlSocket = offered;
    }

    public void storeIdFile(Path file) {
        storeIdFile = new StoreIdFile(file.toAbsolutePath());
    }

    public void stopTimeout(Duration timeout) {
        stopTimeout = checked("stopTimeout", timeout);
    }

    public void lockTimeout(Duration timeout) {
        lockTimeout = checked("lockTimeout", timeout);
    }

    public void completionTimeout(Duration timeout) {
        completionTimeout = checked("completionTimeout", timeout);
    }

    public void readerIdleTimeout(Duration timeout) {
        readerIdleTimeout = checked("readerIdleTimeout", timeout);
    }

    public void deadLetterRetention(Duration retention) {
        deadLetterRetention = checked("deadLetterRetention", retention);
    }

    public void defaultMaxReaders(int readers) {
        requireRange("defaultMaxReaders", readers, Short.MAX_VALUE);
        defaultMaxReaders = readers;
    }

    public void maxBodyBytes(int bytes) {
        requireRange("maxBodyBytes", bytes, LARGEST_TRANSACTION);
        maxBodyBytes = bytes;
    }

    public void maxTransactionBytes(long bytes) {
        requireRange("maxTransactionBytes", bytes, LARGEST_TRANSACTION);
        maxTransactionBytes = bytes;
    }

    public void backlogMemoryBytes(long bytes) {
        requireRange("backlogMemoryBytes", bytes, Long.MAX_VALUE);
        backlogMemoryBytes = bytes;
    }

    /**
     * Opens the store, starts the engine and applies the definitions. After a failure, nothing stays open.
     *
     * @param background runs the long-lived tasks of engine, store and control socket
     */
    public BrokerClient open(Executor background, ThreadTransactions transactions) {
        Settings settings = new Settings(
                lockTimeout,
                completionTimeout,
                readerIdleTimeout,
                deadLetterRetention,
                defaultMaxReaders,
                maxBodyBytes,
                maxTransactionBytes,
                backlogMemoryBytes);
        UUID expectedId = storeIdFile == null ? storeId : storeIdFile.expectedId(storeId);
        Broker broker = LocalBroker.open(store(directory, expectedId, background), settings, background);
        BrokerClient client = new BrokerClient(broker, transactions, stopTimeout);
        try {
            if (controlSocket) {
                serveCommandLine(client, background);
            }
            if (storeIdFile != null) {
                storeIdFile.writeOnce(broker.id());
            }
            definitions.forEach(client.deployed()::apply);
            client.publishOverJmx();
        } catch (RuntimeException | Error e) {
            client.close();
            throw e;
        }
        LOG.log(Level.INFO, "Parley has opened store {0} in {1}", broker.id(), directory);
        return client;
    }

    /** Applications do not need the socket, so a file system that cannot have one is no reason to fail the start. */
    private void serveCommandLine(BrokerClient client, Executor threads) {
        try {
            Path identityFile = LogStore.identityFile(directory);
            client.beforeBrokerCloses(ControlSocket.listen(directory, identityFile, client.broker(), threads)::close);
        } catch (IOException | UnsupportedOperationException e) {
            LOG.log(Level.WARNING, "The command line cannot reach the broker in " + directory + " while it runs", e);
        }
    }

    /** The engine asks again after a failed write, and must then get the same store or none. */
    private static Supplier<Store> store(Path directory, @Nullable UUID expectedId, Executor background) {
        AtomicReference<@Nullable UUID> pinned = new AtomicReference<>(expectedId);
        return () -> {
            UUID id = pinned.get();
            Store store = id == null ? LogStore.open(directory, background) : LogStore.open(directory, background, id);
            pinned.set(store.id());
            return store;
        };
    }

    private static Duration checked(String name, Duration value) {
        if (value.isNegative() || value.isZero() || value.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(name + " must be above zero and at most 100 years, but is " + value);
        }
        return value;
    }

    private static void requireRange(String name, long value, long most) {
        if (value < 1 || value > most) {
            throw new IllegalArgumentException(name + " must be from 1 to " + most + ", but is " + value);
        }
    }
}
