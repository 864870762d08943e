package dev.parley.admin;

import java.time.Instant;
import java.util.UUID;

/**
 * The messages that wait for one destination, for one reason.
 *
 * @param database the senders' database
 * @param toService the service that they are for
 * @param reason their transmission status; empty text while they are simply on their way
 * @param dialogs how many sides have such messages
 * @param messages how many messages wait
 * @param oldestAt when the oldest was committed
 * @param oldestHandle the side that sent the oldest
 */
public record TransmissionBacklog(
        String database,
        String toService,
        String reason,
        long dialogs,
        long messages,
        Instant oldestAt,
        UUID oldestHandle) {}
