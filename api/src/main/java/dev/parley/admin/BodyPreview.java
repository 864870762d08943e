package dev.parley.admin;

/**
 * The start of a body. It may hold any character, so show it as text.
 *
 * @param size the whole body's bytes
 * @param binary whether the body is not text, so that the start is given in hexadecimal
 * @param start at most {@link #MAX_CHARACTERS}; none for a body too large to read for a list
 * @param truncated whether there is more
 */
public record BodyPreview(int size, boolean binary, String start, boolean truncated) {
    /** The longest start. */
    public static final int MAX_CHARACTERS = 1_000;
}
