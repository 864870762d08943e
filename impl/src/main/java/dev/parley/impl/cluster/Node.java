package dev.parley.impl.cluster;

import dev.parley.BrokerException;
import dev.parley.impl.broker.Branches;
import dev.parley.impl.broker.Settings;
import dev.parley.impl.remote.BrokerServer;
import dev.parley.impl.remote.RemoteBroker;
import dev.parley.impl.store.postgres.Lease;
import dev.parley.impl.store.postgres.Member;
import dev.parley.impl.store.postgres.Membership;
import dev.parley.impl.store.postgres.PostgresStore;
import dev.parley.impl.store.postgres.Roster;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** One node's parts, from joining the cluster to leaving it. */
final class Node implements Candidacy.Duties {
    private static final System.Logger LOG = System.getLogger(Node.class.getName());
    private static final Duration THREADS_TIMEOUT = Duration.ofSeconds(5);

    final Membership membership;
    final Heartbeat heartbeat;
    final Candidacy candidacy;
    final RemoteBroker proxy;
    final OwnCommits commits;
    final Branches branches;
    final Subscriptions subscriptions;

    private final NodeSettings node;
    private final Settings settings;
    private final HolderServices services;
    private final ExecutorService threads;
    private final NodeNetwork network;
    private final Overview overview;

    /** Run from the top down. Guarded by itself. */
    private final Deque<Runnable> closers = new ArrayDeque<>();

    // Owned by the candidacy.
    private final Deque<Runnable> leadClosers = new ArrayDeque<>();
    private boolean serving;
    private boolean servicesRun;
    private Set<String> lastLive = Set.of();
    private volatile boolean joined;

    /** Joins the cluster, and takes the lease if it is free. After a failure, nothing stays open. */
    Node(NodeSettings node, Settings settings, HolderServices services, ThreadFactory threadFactory) {
        this.node = node;
        this.settings = settings;
        this.services = services;
        try {
            threads = Executors.newCachedThreadPool(threadFactory);
            closers.push(this::endThreads);
            membership = Membership.await(
                    node.location(),
                    node.expectedId(),
                    node.leaseTime(),
                    node.tool() ? Duration.ZERO : node.patience());
            closers.push(membership::close);
            network = new NodeNetwork(node, threadFactory);
            closers.push(network::close);

            Signal wakeUp = new Signal();
            heartbeat = new Heartbeat(membership, network.self, node, wakeUp::raise);
            closers.push(this::leave);
            network.follow(heartbeat);
            overview = new Overview(membership, heartbeat);
            threads.execute(heartbeat::run);

            candidacy = new Candidacy(membership, heartbeat, network.self, this, wakeUp);
            closers.push(candidacy::stop);
            candidacy.step();
            threads.execute(candidacy::run);
            awaitServerAsHolder();

            proxy = RemoteBroker.open(network::dialHolder, membership.storeId(), threads, node.patience());
            closers.push(proxy::close);
            commits = new OwnCommits(proxy::settle);
            closers.push(this::forgetMarks);
            RoutedBranches routed = new RoutedBranches(proxy.branches(), candidacy::tenure, commits);
            ManagerGuard guard = new ManagerGuard(routed, node.name(), membership, heartbeat);
            branches = guard;
            subscriptions = new Subscriptions(proxy, candidacy::tenure, routed, guard, commits);
            joined = true;
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** A server that starts should not begin its work on a command, which is about to give way. */
    private void awaitServerAsHolder() {
        long deadline = System.nanoTime() + node.leaseTime().toNanos();
        while (!node.tool()
                && candidacy.tenure() == null
                && heartbeat
                        .last()
                        .roster()
                        .liveHolder()
                        .filter(holder -> !holder.tool() && !holder.equals(network.self))
                        .isEmpty()
                && deadline - System.nanoTime() > 0) {
            heartbeat.fresh();
        }
    }

    @Override
    public Tenure load(Lease lease, Runnable onEnd) {
        PostgresStore store = new PostgresStore(node.location(), membership.storeId(), lease, threads);
        return new Tenure(lease, store, settings, threads, overview, onEnd);
    }

    @Override
    public void lead(Tenure tenure) {
        if (!serving) {
            serve(tenure);
            serving = true;
            lastLive = Set.of();
        }
        if (joined) {
            subscriptions.attachAll(tenure);
        }
        if (!servicesRun) {
            leadClosers.push(services.start(tenure.broker, tenure::exchange));
            servicesRun = true;
        }
        Set<String> live = heartbeat.last().roster().live().map(Member::name).collect(Collectors.toSet());
        boolean someoneLeft = lastLive.isEmpty() || !live.containsAll(lastLive);
        lastLive = live;
        if (someoneLeft && !node.tool()) {
            overview.warnOfAbsentOwners(tenure.broker.inDoubt());
        }
    }

    private void serve(Tenure tenure) {
        BrokerServer others = new BrokerServer(tenure.broker, settings.maxBodyBytes(), threads);
        BrokerServer own =
                new BrokerServer(Subscriptions.ignoringSubscriptions(tenure.broker), settings.maxBodyBytes(), threads);
        network.open((channel, fromSelf) -> (fromSelf ? own : others).serveWithFullRights(channel));
        leadClosers.push(others::close);
        leadClosers.push(own::close);
        leadClosers.push(network::shut);
    }

    @Override
    public void stopLeading() {
        serving = false;
        servicesRun = false;
        if (joined) {
            subscriptions.detachAll();
        }
        runAll(leadClosers);
    }

    @Override
    public void see(Roster roster) {
        network.leaveFormerHolder(roster);
        network.leaveIfReplaced(roster);
    }

    private void forgetMarks() {
        Tenure tenure = candidacy.tenure();
        if (tenure != null) {
            commits.forget(tenure.broker.commitMarks());
        }
    }

    private void leave() {
        heartbeat.stop();
        try {
            membership.leave(network.self);
        } catch (BrokerException e) {
            LOG.log(Level.DEBUG, "The node's row is left to expire", e);
        }
    }

    private void endThreads() {
        threads.shutdown();
        try {
            if (!threads.awaitTermination(THREADS_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
                threads.shutdownNow();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void close() {
        synchronized (closers) {
            runAll(closers);
        }
    }

    private static void runAll(Deque<Runnable> steps) {
        while (!steps.isEmpty()) {
            try {
                steps.pop().run();
            } catch (RuntimeException e) {
                LOG.log(Level.WARNING, "A part of the node did not stop cleanly", e);
            }
        }
    }
}
