package dev.parley.samples.outbox;

import dev.parley.ConversationListener;
import dev.parley.Message;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/** Gets each item's changes in order. */
@MessageDriven(
        activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "PriceHistoryQueue"))
public class PriceHistory implements ConversationListener {
    @PersistenceContext
    EntityManager db;

    @Override
    public void onMessage(Message change) {
        db.createNativeQuery("INSERT INTO price_history (item, cents) VALUES (?1, ?2)")
                .setParameter(1, change.key().orElseThrow())
                .setParameter(2, change.text())
                .executeUpdate();
    }
}
