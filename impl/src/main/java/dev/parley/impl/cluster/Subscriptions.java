package dev.parley.impl.cluster;

import dev.parley.BrokerException;
import dev.parley.ErrorNumbers;
import dev.parley.impl.broker.Binding;
import dev.parley.impl.broker.Broker;
import dev.parley.impl.broker.Delivery;
import dev.parley.impl.broker.LocalWork;
import dev.parley.impl.broker.LogText;
import dev.parley.impl.broker.QueueReader;
import dev.parley.impl.broker.Subscription;
import dev.parley.impl.broker.Work;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.transaction.xa.XAException;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/**
 * A node's listeners. Each is always subscribed through the proxy, which follows the holder. While this node is the holder
 * it ignores those subscriptions of its own, and each listener is subscribed to the engine directly.
 */
final class Subscriptions {
    private static final System.Logger LOG = System.getLogger(Subscriptions.class.getName());

    private final class Standing implements Subscription {
        final Binding binding;
        final Consumer<QueueReader> starter;

        // Guarded by this.
        @Nullable
        Subscription proxied;

        @Nullable
        Subscription direct;

        @Nullable
        Tenure attachedTo;

        boolean warned;
        boolean closed;

        Standing(Binding binding, Consumer<QueueReader> starter) {
            this.binding = binding;
            this.starter = starter;
        }

        void attach(Tenure tenure) {
            synchronized (this) {
                if (closed || attachedTo == tenure) {
                    return;
                }
                attachedTo = tenure;
            }
            Subscription made = null;
            try {
                made = tenure.broker.subscribe(
                        binding, reader -> starter.accept(new NodeReader(reader, onEngine(tenure))));
            } finally {
                synchronized (this) {
                    attachedTo = made == null ? null : attachedTo;
                    direct = made;
                }
            }
            closeIfClosed();
        }

        synchronized void detach() {
            attachedTo = null;
            direct = null;
        }

        void attachToProxy() {
            Subscription made =
                    proxy.subscribe(binding, reader -> starter.accept(new NodeReader(reader, throughProxy())));
            synchronized (this) {
                proxied = made;
            }
            closeIfClosed();
        }

        synchronized boolean isNews() {
            boolean news = !warned;
            warned = true;
            return news;
        }

        @Override
        public void close() {
            synchronized (this) {
                closed = true;
            }
            standing.remove(this);
            closeIfClosed();
        }

        private void closeIfClosed() {
            List<Subscription> open = new ArrayList<>();
            synchronized (this) {
                if (closed) {
                    Optional.ofNullable(proxied).ifPresent(open::add);
                    Optional.ofNullable(direct).ifPresent(open::add);
                }
            }
            open.forEach(Subscription::close);
        }
    }

    private final Broker proxy;
    private final Supplier<@Nullable Tenure> tenures;
    private final RoutedBranches branches;
    private final ManagerGuard guard;
    private final OwnCommits commits;
    private final Set<Standing> standing = ConcurrentHashMap.newKeySet();

    Subscriptions(
            Broker proxy,
            Supplier<@Nullable Tenure> tenures,
            RoutedBranches branches,
            ManagerGuard guard,
            OwnCommits commits) {
        this.proxy = proxy;
        this.tenures = tenures;
        this.branches = branches;
        this.guard = guard;
        this.commits = commits;
    }

    /** The engine as this node's own proxy gets it. */
    static Broker ignoringSubscriptions(Broker engine) {
        Subscription none = () -> {};
        return Forwarding.to(Broker.class, () -> engine, Map.of("subscribe", arguments -> none));
    }

    Subscription subscribe(Binding binding, Consumer<QueueReader> starter) {
        Standing subscription = new Standing(binding, starter);
        try {
            Tenure tenure = tenures.get();
            if (tenure != null) {
                attachUnlessOver(subscription, tenure);
            }
            subscription.attachToProxy();
        } catch (RuntimeException e) {
            subscription.close();
            throw e;
        }
        standing.add(subscription);
        return subscription;
    }

    /** Subscribes to the engine whichever listeners are not yet. */
    void attachAll(Tenure tenure) {
        for (Standing subscription : standing) {
            try {
                attachUnlessOver(subscription, tenure);
            } catch (BrokerException e) {
                if (subscription.isNews()) {
                    LOG.log(
                            Level.WARNING,
                            LogText.oneLine(subscription.binding.listener()
                                    + " gets no messages yet, and goes on asking: " + e.getMessage()));
                }
            }
        }
    }

    /** Lets go of an engine that has ended, and of its backlog. */
    void detachAll() {
        standing.forEach(Standing::detach);
    }

    private static void attachUnlessOver(Standing subscription, Tenure tenure) {
        try {
            subscription.attach(tenure);
        } catch (BrokerException e) {
            if (e.number() != ErrorNumbers.UNAVAILABLE) {
                throw e;
            }
        }
    }

    private NodeReader.Transactions onEngine(Tenure tenure) {
        return new NodeReader.Transactions() {
            @Override
            public void enlist(Delivery delivery, Xid xid) throws XAException {
                guard.enlist(delivery, xid);
                branches.adopt(xid, tenure, delivery.work());
            }

            @Override
            public LocalWork runUntransacted(Delivery delivery) {
                return commits.settling(delivery.runUntransacted());
            }

            @Override
            public Work workOf(Delivery delivery) {
                return OwnCommits.managed(delivery.work());
            }
        };
    }

    private NodeReader.Transactions throughProxy() {
        return new NodeReader.Transactions() {
            @Override
            public void enlist(Delivery delivery, Xid xid) throws XAException {
                guard.enlist(delivery, xid);
            }

            @Override
            public LocalWork runUntransacted(Delivery delivery) {
                return delivery.runUntransacted();
            }
        };
    }
}
