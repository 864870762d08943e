package dev.parley.impl.transactions;

import dev.parley.admin.QueuedMessage;
import dev.parley.impl.broker.Binding;
import dev.parley.impl.broker.Delivery;
import dev.parley.impl.broker.LocalWork;
import dev.parley.impl.broker.Work;
import dev.parley.impl.queues.QueueState;
import java.util.List;
import javax.transaction.xa.XAException;
import javax.transaction.xa.Xid;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The messages of one listener call, and the transaction that has taken them. */
public final class ListenerDelivery implements Delivery {

    private static final int MOST_FAILURE_CHARACTERS = 4_000;

    private final Transactions parts;
    private final XaBranches branches;
    private final TransactionWork work;
    private final Transaction transaction;
    private final Haul haul;
    private List<QueuedMessage> messages = List.of();
    private boolean started;

    /** Takes the messages, under the engine's lock, from a queue that has a ready group. */
    public ListenerDelivery(Transactions parts, XaBranches branches, QueueState queue, Binding binding) {
        this.parts = parts;
        this.branches = branches;
        work = parts.begin();
        transaction = work.transaction;
        transaction.thread = Thread.currentThread();
        transaction.delivery = true;
        transaction.listener = binding.listener();
        transaction.reserved = true;
        transaction.blameworthy = false;
        haul = parts.receiver().deliver(transaction, queue, binding.maxMessages(), binding.maxGroups());
        transaction.deliveredMessages = haul.size();
        transaction.deliveredDialogs = haul.dialogs();
    }

    /** Reads the bodies, outside the engine's lock. */
    public void load() {
        messages = work.load(haul);
    }

    /** Whether it got as far as a listener. */
    public boolean wasStarted() {
        return started;
    }

    /** Ends the reservation, under the engine's lock. */
    public void finish(boolean seenByListener) {
        transaction.blameworthy &= seenByListener;
        if (transaction.isActive()) {
            parts.outcomes().rollback(transaction);
        }
        transaction.reserved = false;
        parts.outcomes().releaseIfDone(transaction);
    }

    @Override
    public List<QueuedMessage> messages() {
        return messages;
    }

    @Override
    public Work work() {
        return work;
    }

    @Override
    public void enlist(Xid xid) throws XAException {
        branches.adopt(xid, parts, work, this::start);
    }

    @Override
    public LocalWork runUntransacted() {
        parts.lock().runIfRunning(() -> {
            start();
            transaction.untransacted = true;
            transaction.lentMessages = messages;
            transaction.thread = Thread.currentThread();
        });
        return work;
    }

    @Override
    public void noteFailure(Throwable failure) {
        String description = describe(failure);
        parts.lock().runIfRunning(() -> {
            transaction.failure = description;
            parts.poison().amend(transaction);
        });
    }

    private void start() {
        started = true;
        transaction.blameworthy = true;
    }

    /** The root cause leads, since a container's wrappers and their frames would fill the space. */
    private static String describe(Throwable failure) {
        Throwable root = ExceptionUtils.getRootCause(failure);
        StringBuilder text = new StringBuilder();
        for (Throwable link : ExceptionUtils.getThrowableList(failure)) {
            if (link != root) {
                text.append(System.lineSeparator()).append("Wrapped in: ").append(link);
            }
        }
        String trace = ExceptionUtils.getStackTrace(root);
        return StringUtils.truncate(trace, MOST_FAILURE_CHARACTERS * 3 / 4)
                + StringUtils.truncate(text.toString(), MOST_FAILURE_CHARACTERS / 4);
    }
}
