package dev.parley.impl.remote;

import dev.parley.impl.broker.Broker;
import dev.parley.impl.network.Channel;
import dev.parley.impl.network.Gate;
import dev.parley.impl.network.Limits;
import dev.parley.impl.network.Members;
import dev.parley.impl.network.NetworkListener;
import dev.parley.impl.network.Purpose;
import dev.parley.impl.network.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.KeyStore;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** A broker behind TLS on the loopback address. A client of the purpose NODE has full rights. */
public final class Listening implements AutoCloseable {
    static final int MAX_OPEN_BYTES = 4 << 20;
    static final int MAX_MARKS = 200;

    private static final Map<String, KeyStore.PrivateKeyEntry> KEYS = new ConcurrentHashMap<>();

    private final Members members = new Members();
    private final Map<String, Transport> transports = new ConcurrentHashMap<>();
    private final Limits limits;
    private final BrokerServer server;
    private final NetworkListener listener;

    public Listening(Broker broker, int maxBodyBytes, Limits limits, Executor threads) {
        this.limits = limits;
        server = new BrokerServer(broker, maxBodyBytes, MAX_OPEN_BYTES, MAX_MARKS, threads);
        try {
            listener = transport("broker")
                    .listen(
                            Members.ANY_PORT,
                            Gate.ALL_TRUSTED,
                            Map.of(Purpose.CLIENT, server::serveWithGrants, Purpose.NODE, server::serveWithFullRights));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return listener.address().getPort();
    }

    public Channel dial(String identity, Purpose purpose, int port) throws IOException {
        return transport(identity).dial(Members.HOST, port, purpose);
    }

    @Override
    public void close() {
        listener.close();
        server.close();
        members.close();
    }

    private Transport transport(String identity) {
        return transports.computeIfAbsent(
                identity, name -> members.transport(members.trusted(KEYS.computeIfAbsent(name, Members::key)), limits));
    }
}
