package dev.parley.impl.store.common;

/** Changes on their way to a store: one batch, or the several that one write will make durable. */
public interface Frame<F> {
    /** About how much there is to write. */
    long bytes();

    /** The bodies added and deleted. */
    int bodyChanges();

    /** The ticket of the last batch taken over. */
    long lastTicket();

    /** Moves a batch's changes to the end of these, and leaves it empty. */
    void takeOver(F batch, long ticket);

    void clear();
}
