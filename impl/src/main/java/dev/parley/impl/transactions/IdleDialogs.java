package dev.parley.impl.transactions;

import dev.parley.MessageKind;
import dev.parley.admin.Controls;
import dev.parley.impl.queues.Endpoint;
import dev.parley.impl.queues.Ledger;
import dev.parley.impl.queues.Slot;
import dev.parley.impl.queues.StoredMessage;
import java.util.List;

/** Sides of dialogs that can be ended without losing anything, or waiting for anybody. Call these under the lock. */
public final class IdleDialogs {
    private IdleDialogs() {}

    public static boolean isIdle(Ledger ledger, Endpoint side) {
        // An EndDialog is the last of its lane, so the first message tells whether there is anything else.
        StoredMessage first = side.first(Slot.ORDINARY);
        return side.isLive()
                && Statements.isOpen(side)
                && side.group().holder() == null
                && !side.hasHeld()
                && !ledger.delays().hasAnyFrom(side)
                && side.progress().timerAt() == 0
                && side.first(Slot.TIMERS) == null
                && (first == null || first.format.kind() != MessageKind.APPLICATION);
    }

    /** Ends idle sides and commits, so that no message can arrive in between. Says whether the transmitter has to run. */
    public static boolean end(Transactions parts, List<Endpoint> sides, Controls.Ending ending) {
        Transaction transaction = new Transaction();
        for (Endpoint side : sides) {
            if (ending == Controls.Ending.CLEANUP) {
                parts.statements().endWithCleanup(transaction, side.identity().handle());
            } else {
                parts.statements().end(transaction, side.identity().handle(), null);
            }
        }
        return parts.outcomes().commit(transaction);
    }
}
