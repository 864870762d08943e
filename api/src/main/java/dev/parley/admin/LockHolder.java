package dev.parley.admin;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A transaction that holds conversation groups.
 *
 * @param id names it to {@link Controls#rollBack}
 * @param kind what it is doing
 * @param listener the bean that it delivers to
 * @param thread the name of the broker's thread that last worked for it; empty text after a restart
 * @param xid its XA branch, as {@link InDoubtTransaction#xid()} writes it
 * @param since when it took its first lock
 * @param groupCount how many groups it holds
 * @param groups the first ten of them
 */
public record LockHolder(
        UUID id,
        Kind kind,
        Optional<String> listener,
        String thread,
        Optional<String> xid,
        Instant since,
        int groupCount,
        List<UUID> groups) {
    /** Why the locks are held. */
    public enum Kind {
        /** A program's transaction is open. */
        OPEN,
        /** A listener's call has not returned. */
        DELIVERY,
        /** It is prepared, and waits for its transaction manager's decision. */
        PREPARED,
        /** It has committed, and waits a bounded time for its other resources to do so. */
        COMPLETING
    }
}
