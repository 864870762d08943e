package dev.parley.admin;

import dev.parley.Body;
import java.time.Instant;
import java.util.UUID;

/**
 * The committed {@link dev.parley.GroupState} of one conversation group.
 *
 * @param group the group's id
 * @param database the service's database
 * @param service the group's service
 * @param value the value
 * @param changedAt when it was last set
 */
public record GroupValue(UUID group, String database, String service, Body value, Instant changedAt) {}
