package dev.parley;

import java.util.Optional;
import java.util.UUID;

/**
 * What became of a {@link Send}, provided that its transaction commits.
 *
 * @param duplicate whether nothing was sent, because the idempotency key had been used
 * @param delayId for a delayed message, what to give to {@link BrokerConnection#cancel}. It can be stored, and outlasts
 *     a restart. For a duplicate, it is that of the first message
 */
public record Sent(boolean duplicate, Optional<UUID> delayId) {}
