package dev.parley.admin;

import java.time.Instant;

/**
 * A server that shares an instance's store.
 *
 * @param name what it calls itself
 * @param address where the other nodes reach it, as {@code host:port}
 * @param role what it does now
 * @param startedAt when it joined
 * @param seenAt when it last showed that it is alive
 */
public record ClusterNode(String name, String address, Role role, Instant startedAt, Instant seenAt) {
    /** A node's part in the cluster. */
    public enum Role {
        /** It holds the lease, and runs the engine. */
        HOLDER,
        /** It works through the holder, and can take over. */
        MEMBER,
        /** It has not been seen for longer than the lease lasts. */
        SILENT
    }
}
