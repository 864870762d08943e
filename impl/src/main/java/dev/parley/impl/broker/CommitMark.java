package dev.parley.impl.broker;

import java.util.UUID;

/**
 * Names one commit, so that a client who lost the answer can ask for it.
 *
 * @param client a random id for one series of commits, of which only the latest can be unanswered
 * @param number grows with each commit of the series, from 1
 */
public record CommitMark(UUID client, long number) {}
