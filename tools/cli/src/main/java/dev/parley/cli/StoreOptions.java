package dev.parley.cli;

import dev.parley.BrokerException;
import dev.parley.ErrorNumbers;
import dev.parley.impl.broker.Broker;
import dev.parley.impl.broker.Settings;
import dev.parley.impl.client.DaemonThreads;
import dev.parley.impl.engine.LocalBroker;
import dev.parley.impl.remote.ControlSocket;
import dev.parley.impl.store.log.LogStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that say which broker a command works on. Commands take it as a mixin. */
public final class StoreOptions {

    static final Executor BACKGROUND =
            task -> new DaemonThreads("parley").newThread(task).start();

    @Option(
            names = "--data",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            description = "The store's directory, which a server may have open. Default: ${DEFAULT-VALUE}.")
    Path directory = Path.of("parley-data");

    /** Picocli fills in the options. */
    public StoreOptions() {}

    /** The store's directory. */
    public Path directory() {
        return directory;
    }

    /** Whether there may be anything to open. If this user may not look, opening will say so. */
    public boolean exists() {
        return !Files.notExists(LogStore.identityFile(directory));
    }

    /** Opens a broker that has to exist already. The caller closes it. */
    public Broker openExisting() {
        if (!exists()) {
            throw new BrokerException(
                    ErrorNumbers.STORE_REFUSED,
                    "There is no store in " + directory.toAbsolutePath() + ". Name its directory with --data.");
        }
        return open();
    }

    /** Connects to a running broker, and never takes its store, which would keep a server from starting. */
    public Optional<Broker> connect() {
        return ControlSocket.connect(directory);
    }

    /** Connects to the server that has the store open, or else opens or creates the store. The caller closes it. */
    public Broker open() {
        System.setProperty("java.util.logging.SimpleFormatter.format", "%4$s: %5$s%6$s%n");
        Logger.getLogger("").setLevel(Level.WARNING);
        return connect()
                .orElseGet(() ->
                        LocalBroker.open(() -> LogStore.open(directory, BACKGROUND), Settings.forTools(), BACKGROUND));
    }
}
