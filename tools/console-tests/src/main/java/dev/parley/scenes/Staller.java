package dev.parley.scenes;

import dev.parley.BrokerConnection;
import dev.parley.Dialog;
import dev.parley.Parley;
import jakarta.annotation.Resource;
import jakarta.ejb.Asynchronous;
import jakarta.ejb.Stateless;
import jakarta.transaction.TransactionManager;
import java.util.concurrent.CompletableFuture;

/** Sends in a transaction that gets no further than the broker's prepare. */
@Stateless
public class Staller {
    @Resource(lookup = "eis/parley")
    Parley parley;

    @Resource(lookup = "java:appserver/TransactionManager")
    TransactionManager manager;

    /** Completes the future once the send has been prepared. */
    @Asynchronous
    public void send(String service, CompletableFuture<String> prepared) {
        try (BrokerConnection broker = parley.connect()) {
            broker.beginDialog(Dialog.from("//shop/Orders").to(service)).send(Dialog.DEFAULT, "prepared");
            manager.getTransaction().enlistResource(new StalledCommit(prepared));
        } catch (Exception e) {
            prepared.completeExceptionally(e);
        }
    }
}
