package dev.parley.admin;

/**
 * How often something happens.
 *
 * @param total the count since the engine was loaded
 * @param recent the count in the last {@link #WINDOW_SECONDS} whole seconds
 */
public record Rate(long total, long recent) {
    /** The time that {@link #recent()} covers. */
    public static final int WINDOW_SECONDS = 10;

    /** The recent average. */
    public double perSecond() {
        return (double) recent / WINDOW_SECONDS;
    }
}
