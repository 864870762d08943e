package dev.parley.admin;

import java.time.Instant;
import java.util.UUID;

/**
 * A message with the start of its body.
 *
 * @param id its queuing order
 * @param place where it is
 * @param handle the side that has it: the receiver, or the sender for one that is held or retained as sent
 * @param group that side's conversation group
 * @param service that side's service
 * @param farService the service on the far side
 * @param sequenceNumber its position in its direction of the dialog; -1 for an Error, -2 for a timer
 * @param type its message type
 * @param enqueuedAt when it arrived, or was committed if it is held
 * @param attempt the number of its present or next delivery, from 1
 * @param body the start of its body
 */
public record MessagePreview(
        long id,
        Place place,
        UUID handle,
        UUID group,
        String service,
        String farService,
        long sequenceNumber,
        String type,
        Instant enqueuedAt,
        int attempt,
        BodyPreview body) {
    /** Where a message is. */
    public enum Place {
        /** It waits in a queue. */
        READY,
        /** A transaction that is still open has received it. */
        RECEIVING,
        /** It waits in the transmission queue. */
        HELD,
        /** It was received, and RETENTION keeps it. */
        RECEIVED,
        /** It was sent, and RETENTION keeps a copy. */
        SENT
    }
}
