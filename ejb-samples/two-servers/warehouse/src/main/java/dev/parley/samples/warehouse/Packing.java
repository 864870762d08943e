package dev.parley.samples.warehouse;

import dev.parley.Body;
import dev.parley.ConversationListener;
import dev.parley.Message;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.UUID;

/** Receiving the order, the parcel and the reply are one transaction, which involves this server alone. */
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "WarehouseQueue"))
public class Packing implements ConversationListener {
    @PersistenceContext
    EntityManager db;

    @Override
    public void onMessage(Message order) {
        db.persist(new Parcel(UUID.fromString(order.text())));
        order.conversation().send("//supply/Shipped", Body.EMPTY).end();
    }
}
