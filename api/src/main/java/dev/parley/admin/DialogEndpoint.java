package dev.parley.admin;

import dev.parley.ConversationState;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/**
 * One side of a dialog.
 *
 * @param handle the id of this side
 * @param conversationId the id that both sides share
 * @param initiator whether this side began the dialog
 * @param database this side's database
 * @param service this side's service
 * @param contract the contract
 * @param group this side's conversation group
 * @param state this side's state
 * @param farService the service on the far side
 * @param farBroker the far side's broker id, once it is known
 * @param priority this side's level, from 1 (low) to 10 (high)
 * @param createdAt when this side was created
 * @param expiresAt when the lifetime ends
 * @param timerAt when the timer runs out, if one is set
 * @param sendSequence the number of the next message to send
 * @param receiveSequence the number of the next message to arrive
 * @param transmissionStatus why this side's messages are held; empty text if none is
 * @param system whether the broker began the dialog, for event notifications or to carry one-way messages
 */
public record DialogEndpoint(
        UUID handle,
        UUID conversationId,
        boolean initiator,
        String database,
        String service,
        String contract,
        UUID group,
        ConversationState state,
        String farService,
        Optional<UUID> farBroker,
        int priority,
        Instant createdAt,
        Instant expiresAt,
        Optional<Instant> timerAt,
        long sendSequence,
        long receiveSequence,
        String transmissionStatus,
        boolean system) {}
