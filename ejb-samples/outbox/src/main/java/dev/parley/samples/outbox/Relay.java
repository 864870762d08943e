package dev.parley.samples.outbox;

import dev.parley.BrokerConnection;
import dev.parley.Dialog;
import dev.parley.Parley;
import dev.parley.Send;
import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.Query;
import java.util.List;

/** Turns the outbox's rows into messages. A row's deletion and its send commit together, so neither can repeat. */
@Stateless
public class Relay {
    private static final Dialog HISTORY =
            Dialog.from("//prices/List").to("//prices/History").onContract("//prices/Changes");

    @PersistenceContext
    EntityManager db;

    @Resource(lookup = "eis/parley")
    Parley parley;

    /** Returns false if the outbox was empty. */
    public boolean relaySome() {
        // No mark of how far it has come: a row with a lower id may commit later.
        List<?> rows = db.createNativeQuery("SELECT id, message_key, body FROM outbox ORDER BY id")
                .setMaxResults(500)
                .getResultList();
        try (BrokerConnection broker = parley.connect()) {
            for (Object found : rows) {
                Object[] row = (Object[]) found;
                Query delete = db.createNativeQuery("DELETE FROM outbox WHERE id = ?1");
                // Another server's relay may have taken it meanwhile.
                if (delete.setParameter(1, row[0]).executeUpdate() == 1) {
                    Send change = Send.of("//prices/Changed", (String) row[2]);
                    broker.sendOneWay(HISTORY, change.withKey((String) row[1]));
                }
            }
        }
        return !rows.isEmpty();
    }
}
