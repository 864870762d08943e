package dev.parley.impl.remote;

import dev.parley.BrokerException;
import dev.parley.ErrorNumbers;
import dev.parley.admin.Controls;
import dev.parley.admin.DeadLetters;
import dev.parley.admin.Failures;
import dev.parley.admin.InDoubtTransactions;
import dev.parley.admin.Monitoring;
import dev.parley.admin.Views;
import dev.parley.impl.broker.Binding;
import dev.parley.impl.broker.Branches;
import dev.parley.impl.broker.Broker;
import dev.parley.impl.broker.CommitMarks;
import dev.parley.impl.broker.LocalWork;
import dev.parley.impl.broker.QueueReader;
import dev.parley.impl.broker.Subscription;
import dev.parley.impl.catalog.Catalog;
import dev.parley.impl.remote.wire.Call;
import java.io.IOException;
import java.nio.channels.ByteChannel;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A broker in another process, with local transactions and administration. Each transaction, and each call outside one,
 * has a connection to itself for as long as it lasts, so that none waits behind another.
 */
public final class RemoteBroker implements Broker {

    interface Dialer {
        ByteChannel dial() throws IOException;
    }

    private final Dialer dialer;
    private final byte[] secret;
    private final UUID id;
    private final Set<Link> open = ConcurrentHashMap.newKeySet();
    private final ConcurrentLinkedQueue<Link> idle = new ConcurrentLinkedQueue<>();
    private volatile boolean closed;

    RemoteBroker(Dialer dialer, byte[] secret) throws IOException {
        this.dialer = dialer;
        this.secret = secret;
        Link first = new Link(dialer.dial(), secret);
        id = first.brokerId;
        open.add(first);
        idle.add(first);
    }

    @Override
    public UUID id() {
        return id;
    }

    @Override
    public Catalog catalog() {
        return Objects.requireNonNull(onAnyLink(link -> link.catalog(false)));
    }

    @Override
    public LocalWork begin() {
        return new RemoteWork(this);
    }

    @Override
    public Branches branches() {
        throw serverOnly("XA transactions");
    }

    @Override
    public Subscription subscribe(Binding binding, Consumer<QueueReader> starter) {
        throw serverOnly("Listeners");
    }

    @Override
    public Views views() {
        return proxy(Views.class, Call.Target.VIEWS);
    }

    @Override
    public Monitoring monitoring() {
        return proxy(Monitoring.class, Call.Target.MONITORING);
    }

    @Override
    public Controls controls() {
        return proxy(Controls.class, Call.Target.CONTROLS);
    }

    @Override
    public CommitMarks commitMarks() {
        throw serverOnly("Commit marks");
    }

    @Override
    public Failures failures() {
        return proxy(Failures.class, Call.Target.FAILURES);
    }

    @Override
    public DeadLetters deadLetters() {
        return proxy(DeadLetters.class, Call.Target.DEAD_LETTERS);
    }

    @Override
    public InDoubtTransactions inDoubt() {
        return proxy(InDoubtTransactions.class, Call.Target.IN_DOUBT);
    }

    @Override
    public void backUpTo(Path directory) {
        onAnyLink(link -> {
            link.session.backUpTo(directory.toAbsolutePath().toString());
            return null;
        });
    }

    /** Closes the connections. The broker goes on. */
    @Override
    public void close() {
        closed = true;
        open.forEach(Link::close);
    }

    Link take() {
        Link link = idle.poll();
        if (link == null && !closed) {
            try {
                link = new Link(dialer.dial(), secret);
            } catch (IOException e) {
                throw new BrokerException(ErrorNumbers.UNAVAILABLE, "The broker no longer answers: " + e, e);
            }
            open.add(link);
        }
        if (link == null || closed) {
            close();
            throw new BrokerException(ErrorNumbers.UNAVAILABLE, "The connection to the broker has been closed");
        }
        return link;
    }

    void giveBack(Link link) {
        if (link.isBroken()) {
            open.remove(link);
        } else {
            idle.add(link);
        }
    }

    private <T> T proxy(Class<T> type, Call.Target target) {
        return Link.proxy(
                type, target, (called, method, arguments) -> onAnyLink(link -> link.call(called, method, arguments)));
    }

    private <T> @Nullable T onAnyLink(Function<Link, @Nullable T> call) {
        Link link = take();
        try {
            return call.apply(link);
        } finally {
            giveBack(link);
        }
    }

    private static BrokerException serverOnly(String what) {
        return new BrokerException(
                ErrorNumbers.ILLEGAL_USE, what + " are for the process that has the data directory open.");
    }
}
