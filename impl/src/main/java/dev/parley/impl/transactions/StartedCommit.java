package dev.parley.impl.transactions;

import dev.parley.BrokerException;
import dev.parley.OutcomeUnknownException;
import dev.parley.impl.broker.PromptWork;

/**
 * A local commit that has been appended.
 *
 * @param ticket 0 if it changed and read nothing
 * @param transmit whether it has released held messages
 */
record StartedCommit(Transactions parts, long ticket, boolean transmit, long startedAtNanos)
        implements PromptWork.Commit {

    @Override
    public boolean isBrief() {
        return !transmit;
    }

    @Override
    public void finish() {
        try {
            parts.ledger().journal().awaitDurable(ticket);
        } catch (BrokerException e) {
            throw new OutcomeUnknownException(
                    "The store failed during the commit, which may or may not have taken effect. " + e.getMessage(), e);
        }
        if (ticket != 0) {
            parts.ledger().meters().committed(startedAtNanos);
        }
        if (transmit) {
            parts.transmitter().run();
        }
    }
}
