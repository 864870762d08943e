package dev.parley.admin;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * What to diagnose.
 *
 * @param kind how to read the name
 * @param name empty text for the instance
 */
public record Subject(Kind kind, String name) {
    /** The whole instance. */
    public static final Subject INSTANCE = new Subject(Kind.INSTANCE, "");

    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** How a name is read. */
    public enum Kind {
        /** There is no name. */
        INSTANCE,
        /** The services or topics of this name in all databases, and the messages that wait to be sent to that name. */
        SERVICE,
        /** A queue's name of up to three parts. */
        QUEUE,
        /** A handle, a conversation id, a conversation group's id, or a delayed message's id. */
        CONVERSATION,
        /** A conversation if the name is an id; or else the service, the queue, or both, that have the name. */
        ANY
    }

    /** Whatever has this name or id. */
    public static Subject named(String name) {
        return new Subject(Kind.ANY, name);
    }

    /** The id that a name spells out in full, if it does. */
    public static Optional<UUID> idIn(String name) {
        return Optional.of(name).filter(ID.asMatchPredicate()).map(UUID::fromString);
    }
}
