package dev.parley.impl.rules;

import dev.parley.impl.broker.Broker;
import dev.parley.impl.broker.Settings;
import dev.parley.impl.network.Limits;
import dev.parley.impl.network.Purpose;
import dev.parley.impl.remote.Listening;
import dev.parley.impl.remote.RemoteBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.apache.commons.lang3.ThreadUtils;

/** How the tests reach an engine: directly, or over TLS if the system property {@code parley.rules.remote} is true. */
interface Reach {
    static Reach chosen(Broker engine, Settings settings, Executor threads) {
        return Boolean.getBoolean("parley.rules.remote") ? new Remote(engine, settings, threads) : () -> engine;
    }

    Broker broker();

    /** The threads that may be in the engine on this one's behalf. */
    default Stream<Thread> actingFor(Thread caller) {
        return Stream.of(caller);
    }

    /** Returns once what the engine has begun by itself, such as a reader, has reached the client. */
    default void catchUp() {}

    /** Stops the engine under its client, as the end of its process would. */
    default void stop() {}

    /** The proxy has no patience, since the rules say what a call gets while the engine is stopped. */
    final class Remote implements Reach {
        private final Broker engine;
        private final Listening listening;
        private final Broker proxy;

        private Remote(Broker engine, Settings settings, Executor threads) {
            this.engine = engine;
            listening = new Listening(engine, settings.maxBodyBytes(), Limits.defaults(), threads);
            try {
                proxy = RemoteBroker.connect(
                        () -> listening.dial("tests", Purpose.NODE, listening.port()), threads, Duration.ZERO);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public Broker broker() {
            return proxy;
        }

        @Override
        public Stream<Thread> actingFor(Thread caller) {
            String name = "Parley client tests, thread " + caller.getId();
            return ThreadUtils.findThreadsByName(name).stream();
        }

        @Override
        public void catchUp() {
            proxy.catalog();
        }

        @Override
        public void stop() {
            engine.close();
            listening.close();
        }
    }
}
