package dev.parley.impl.connector;

import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Configuration as containers hand it over. */
final class PropertyValues {

    private PropertyValues() {}

    /** Some containers give an unset property as empty text, and descriptors leave white space around values. */
    static @Nullable String text(@Nullable String value) {
        return value == null || value.isBlank() ? null : value.strip();
    }

    /** Payara passes a variable that is not set as it was typed, which would then name a new, empty store. */
    static Path path(String property, String value) {
        return Path.of(expanded(property, value));
    }

    /** White space may be part of it. */
    static @Nullable String password(@Nullable String value) {
        return value == null || value.isEmpty() ? null : value;
    }

    static String expanded(String property, String value) {
        if (value.contains("${")) {
            throw new IllegalArgumentException(property + " holds a variable that the server did not expand: " + value);
        }
        return value;
    }

    /** For a value that may hold a password, and so is not quoted. */
    static String expandedSecret(String property, String value) {
        if (value.contains("${")) {
            throw new IllegalArgumentException(property + " holds a variable that the server did not expand");
        }
        return value;
    }

    static UUID uuid(String property, String value) {
        try {
            return UUID.fromString(value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(property + " must be a UUID, but is '" + value + "'", e);
        }
    }
}
