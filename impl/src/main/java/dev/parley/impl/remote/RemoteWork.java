package dev.parley.impl.remote;

import dev.parley.Body;
import dev.parley.BrokerException;
import dev.parley.Dialog;
import dev.parley.ErrorNumbers;
import dev.parley.Receive;
import dev.parley.Savepoint;
import dev.parley.TransactionRolledBackException;
import dev.parley.admin.QueuedMessage;
import dev.parley.admin.Views;
import dev.parley.impl.broker.CommitMark;
import dev.parley.impl.broker.LocalWork;
import dev.parley.impl.catalog.Catalog;
import dev.parley.impl.remote.wire.Call;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A local transaction of a remote broker. It holds a connection from its first statement to its end. */
final class RemoteWork implements LocalWork {

    private record Mark(RemoteWork work, int number) implements Savepoint {}

    private final RemoteBroker broker;
    private final LocalWork far = Link.proxy(LocalWork.class, Call.Target.WORK, this::call);

    /** Held during each call, so that a rollback from another thread can tell that one is under way. */
    private final ReentrantLock calling = new ReentrantLock();

    private volatile @Nullable Link link;
    private volatile boolean ended;

    RemoteWork(RemoteBroker broker) {
        this.broker = broker;
    }

    @Override
    public UUID beginDialog(@Nullable String database, Dialog dialog) {
        return far.beginDialog(database, dialog);
    }

    @Override
    public void send(List<UUID> handles, String type, Body body) {
        far.send(handles, type, body);
    }

    @Override
    public List<QueuedMessage> receive(@Nullable String database, Receive receive) {
        return far.receive(database, receive);
    }

    @Override
    public Optional<UUID> lockNextGroup(@Nullable String database, String queue, Duration wait) {
        return far.lockNextGroup(database, queue, wait);
    }

    @Override
    public void end(UUID handle) {
        far.end(handle);
    }

    @Override
    public void endWithError(UUID handle, int code, String description) {
        far.endWithError(handle, code, description);
    }

    @Override
    public void endWithCleanup(UUID handle) {
        far.endWithCleanup(handle);
    }

    @Override
    public void startTimer(UUID handle, Duration timeout) {
        far.startTimer(handle, timeout);
    }

    @Override
    public void move(UUID handle, UUID group) {
        far.move(handle, group);
    }

    @Override
    public void keepAsDeadLetter(QueuedMessage message, String reason) {
        far.keepAsDeadLetter(message, reason);
    }

    @Override
    public void failAllDialogs(int databaseId) {
        far.failAllDialogs(databaseId);
    }

    @Override
    public Savepoint savepoint() {
        return new Mark(this, get(own -> own.session.savepoint()));
    }

    @Override
    public void rollbackTo(Savepoint savepoint) {
        run(own -> own.session.rollbackTo(savepoint instanceof Mark mark && mark.work() == this ? mark.number() : -1));
    }

    @Override
    public Views views() {
        return Link.proxy(Views.class, Call.Target.WORK_VIEWS, this::call);
    }

    @Override
    public void markCommit(CommitMark mark) {
        throw new BrokerException(ErrorNumbers.ILLEGAL_USE, "A proxy marks its own commits.");
    }

    @Override
    public boolean isActive() {
        Link own = link;
        return !ended && (own == null || (!own.isBroken() && far.isActive()));
    }

    /** A local transaction has no other resources to wait for. */
    @Override
    public Runnable holdUntilCompletion() {
        return () -> {};
    }

    @Override
    public Catalog catalog() {
        return link == null ? broker.catalog() : get(own -> own.catalog(true));
    }

    @Override
    public void changeCatalog(Consumer<Catalog> edit) {
        run(own -> own.session.lockCatalog());
        Catalog before = catalog();
        Catalog after = before.copy();
        edit.accept(after);
        run(own -> own.session.changeCatalog(after.changesSince(before)));
    }

    @Override
    public void commit() {
        try {
            far.commit();
        } finally {
            finish();
        }
    }

    @Override
    public void rollback() {
        Link own = link;
        if (calling.tryLock()) {
            try {
                if (own != null && !ended) {
                    far.rollback();
                }
            } catch (BrokerException e) {
                // The broker rolls back the transaction of a connection that it has lost.
                Objects.requireNonNull(own).close();
            } finally {
                calling.unlock();
            }
        } else if (own != null) {
            own.close();
        }
        finish();
    }

    private void finish() {
        ended = true;
        calling.lock();
        try {
            Link own = link;
            link = null;
            if (own != null) {
                broker.giveBack(own);
            }
        } finally {
            calling.unlock();
        }
    }

    private @Nullable Object call(Call.Target target, Method method, @Nullable Object[] arguments) {
        return get(own -> Optional.ofNullable(own.call(target, method, arguments)))
                .orElse(null);
    }

    private void run(Consumer<Link> call) {
        get(own -> {
            call.accept(own);
            return true;
        });
    }

    private <T> T get(Function<Link, T> call) {
        calling.lock();
        try {
            if (ended) {
                throw new TransactionRolledBackException(
                        ErrorNumbers.ROLLED_BACK, "The transaction has already ended.");
            }
            Link own = link;
            if (own == null) {
                own = broker.take();
                link = own;
                own.session.begin();
            }
            return call.apply(own);
        } finally {
            calling.unlock();
        }
    }
}
