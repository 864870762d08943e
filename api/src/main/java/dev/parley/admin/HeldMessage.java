package dev.parley.admin;

import dev.parley.Body;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * A committed message that cannot be delivered yet.
 *
 * @param sender the side that sent it; its {@code transmissionStatus} gives the reason
 * @param sequenceNumber its position in the dialog
 * @param type its message type
 * @param body its body
 * @param enqueuedAt when it was committed
 * @param key the key that it was sent or published with, if any
 * @param headers its headers
 */
public record HeldMessage(
        DialogEndpoint sender,
        long sequenceNumber,
        String type,
        Body body,
        Instant enqueuedAt,
        Optional<String> key,
        Map<String, String> headers) {

    /** A message with no key and no headers. */
    public HeldMessage(DialogEndpoint sender, long sequenceNumber, String type, Body body, Instant enqueuedAt) {
        this(sender, sequenceNumber, type, body, enqueuedAt, Optional.empty(), Map.of());
    }
}
