package dev.parley.impl.dialogs;

import dev.parley.Dialog;
import dev.parley.impl.catalog.Database;
import dev.parley.impl.catalog.Service;
import dev.parley.impl.queues.Endpoint;
import dev.parley.impl.queues.Guids;
import dev.parley.impl.queues.Ledger;
import dev.parley.impl.store.rows.DeadLetterRow;
import java.util.UUID;

/** Puts dead letters on new dialogs. */
public record Resends(Ledger ledger, Openings openings, Courier courier) {
    /**
     * Returns the initiator's handle. A target's message cannot start a dialog, so it arrives on one whose target has
     * already ended.
     */
    public UUID resend(DeadLetterRow letter, Service initiator) {
        boolean byInitiator = letter.getSentByInitiator();
        Dialog dialog = Dialog.from(initiator.name())
                .to(byInitiator ? letter.getToService() : letter.getFromService())
                .onContract(letter.getContract());
        Database target = letter.getKeptBySender() == byInitiator
                ? ledger.lookup().databaseOfBroker(Guids.toUuid(letter.getFarBroker()))
                : ledger.lookup().catalog().database(letter.getDatabaseId());
        Endpoint endpoint =
                openings.begin(initiator.databaseId(), target == null ? dialog : dialog.atBroker(target.brokerId()), 0);
        if (!byInitiator) {
            return deliverAlone(endpoint, letter);
        }
        courier.send(endpoint, ledger.bodies().sharing(letter.getContent()), false);
        return endpoint.identity().handle();
    }

    /** Hands a letter from another instance to its receiver again, on a dialog whose far side has already ended. */
    public UUID redeliver(DeadLetterRow letter) {
        return deliverAlone(openings.openAlone(letter), letter);
    }

    private UUID deliverAlone(Endpoint endpoint, DeadLetterRow letter) {
        courier.deliver(endpoint, 0, ledger.bodies().sharing(letter.getContent()));
        courier.hearEnd(endpoint, 1, null);
        return endpoint.identity().handle();
    }
}
