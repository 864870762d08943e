package dev.parley.admin;

import java.time.Instant;
import java.util.List;

/**
 * What stands in the way of messages.
 *
 * @param subject what was examined, in words
 * @param at the broker's time
 * @param findings worst first, and at most 20 of each cause
 * @param omitted how many more there were
 */
public record Diagnosis(String subject, Instant at, List<Finding> findings, int omitted) {}
