package dev.parley.impl.broker;

import java.time.Duration;
import java.util.UUID;

/** Remembers the latest marked commit of each client, through restarts and fail-overs. */
public interface CommitMarks {
    /** How long an unused mark is kept. A client that comes back later than this cannot trust a "no". */
    Duration RETENTION = Duration.ofDays(1);

    /** Whether that commit took effect. If it did not, it never will. The answer is durable. */
    boolean settle(CommitMark mark);

    /** Drops the mark of a client that has had every answer, and will commit no more. */
    void forget(UUID client);
}
