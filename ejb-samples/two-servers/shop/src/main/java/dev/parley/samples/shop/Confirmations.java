package dev.parley.samples.shop;

import dev.parley.ConversationListener;
import dev.parley.Message;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/** Takes the warehouse's reply. Its EndDialog follows, and the default handler ends this side too. */
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "ShopQueue"))
public class Confirmations implements ConversationListener {
    @PersistenceContext
    EntityManager db;

    @Override
    public void onMessage(Message shipped) {
        db.find(Purchase.class, shipped.group()).confirm();
    }
}
