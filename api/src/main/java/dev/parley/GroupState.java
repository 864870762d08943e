package dev.parley;

import java.util.Optional;

/**
 * The one value that a conversation group keeps for its application, such as the step that a workflow has reached. It
 * works in the transaction of the connection or delivery that it came from, and only while that is open.
 *
 * <p>Each call locks the group, may wait for that lock, and is undone by a rollback. The value goes with the group's
 * last dialog. The group of a {@linkplain Send#withKey key} outlasts its dialogs, so its value stays until it is
 * cleared.
 */
public interface GroupState {

    /** The most bytes in a value. */
    int MAX_SIZE = 65_536;

    /** The value as this transaction sees it, or empty if there is none, or no such group. */
    Optional<Body> get();

    /** The value as text. See {@link #get()} and {@link Body#text()}. */
    default Optional<String> text() {
        return get().map(Body::text);
    }

    /**
     * Replaces the value.
     *
     * @throws BrokerException if it has more than {@link #MAX_SIZE} bytes, or the group does not exist
     */
    void set(Body value);

    /** Replaces the value with text. See {@link #set(Body)}. */
    default void set(String text) {
        set(Body.of(text));
    }

    /** Removes the value, if there is one. */
    void clear();
}
