package dev.parley.admin;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A queue's figures.
 *
 * @param name its three-part name in brackets, for the calls that take a queue
 * @param monitor its depth and readers
 * @param paused the switches that are off
 * @param oldestAt when its oldest unread message arrived, to the second
 * @param arrived messages that were put on it
 * @param received messages whose receive has committed
 * @param retries deliveries that rolled back
 * @param failingDialogs dialogs whose last delivery rolled back
 * @param poisonedGroups groups that have failed often enough to need a person
 */
public record QueueStatus(
        String name,
        QueueMonitor monitor,
        List<Controls.Switch> paused,
        Optional<Instant> oldestAt,
        Rate arrived,
        Rate received,
        Rate retries,
        long failingDialogs,
        long poisonedGroups) {}
