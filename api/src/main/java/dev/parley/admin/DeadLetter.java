package dev.parley.admin;

import dev.parley.Body;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * A message kept for an operator.
 *
 * @param id its id among dead letters, which is never reused
 * @param reason why it was not delivered or not read
 * @param keptAt when it became a dead letter
 * @param conversationId the id that both sides of its dialog shared
 * @param database the database of the side where it was when it became a dead letter
 * @param fromService the service that sent it
 * @param toService the service that it was meant for
 * @param contract the dialog's contract
 * @param type its message type
 * @param body its body
 * @param key the key that it was sent or published with, if any
 * @param headers its headers
 */
public record DeadLetter(
        long id,
        String reason,
        Instant keptAt,
        UUID conversationId,
        String database,
        String fromService,
        String toService,
        String contract,
        String type,
        Body body,
        Optional<String> key,
        Map<String, String> headers) {

    /** A dead letter with no key and no headers. */
    public DeadLetter(
            long id,
            String reason,
            Instant keptAt,
            UUID conversationId,
            String database,
            String fromService,
            String toService,
            String contract,
            String type,
            Body body) {
        this(
                id,
                reason,
                keptAt,
                conversationId,
                database,
                fromService,
                toService,
                contract,
                type,
                body,
                Optional.empty(),
                Map.of());
    }
}
