package dev.parley.admin;

import java.time.Instant;
import java.util.UUID;

/**
 * A {@link DeadLetter} with the start of its body.
 *
 * @param id its id among dead letters
 * @param reason why it was not delivered or not read
 * @param keptAt when it became a dead letter
 * @param conversationId the id that both sides of its dialog shared
 * @param database the database of the side where it was
 * @param fromService the service that sent it
 * @param toService the service that it was meant for
 * @param contract the dialog's contract
 * @param type its message type
 * @param body the start of its body
 */
public record DeadLetterPreview(
        long id,
        String reason,
        Instant keptAt,
        UUID conversationId,
        String database,
        String fromService,
        String toService,
        String contract,
        String type,
        BodyPreview body) {}
