package dev.parley.admin;

/**
 * A topic's traffic since the broker last started.
 *
 * @param database the topic's database
 * @param topic its name
 * @param subscriptions how many subscriptions it has now
 * @param published the messages that have been committed to it, a delayed one when it was due
 * @param withoutSubscriber those of them that no subscription wanted, and that were therefore dropped
 */
public record TopicMonitor(String database, String topic, int subscriptions, long published, long withoutSubscriber) {}
