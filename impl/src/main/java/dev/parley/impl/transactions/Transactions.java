package dev.parley.impl.transactions;

import dev.parley.admin.Views;
import dev.parley.impl.dialogs.BodyValidator;
import dev.parley.impl.dialogs.Transmitter;
import dev.parley.impl.queues.EngineLock;
import dev.parley.impl.queues.Ledger;
import java.util.function.Function;

/** The parts that every transaction works with. */
public record Transactions(
        EngineLock lock,
        Ledger ledger,
        Statements statements,
        Sends sends,
        GroupStates groupStates,
        Receiver receiver,
        Outcomes outcomes,
        Poison poison,
        Quota quota,
        Transmitter transmitter,
        BodyValidator validator,
        Function<Transaction, Views> views) {

    public TransactionWork begin() {
        return new TransactionWork(this, new Transaction());
    }
}
