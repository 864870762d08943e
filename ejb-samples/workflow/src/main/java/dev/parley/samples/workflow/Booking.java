package dev.parley.samples.workflow;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;

/** What a partner has done for an order. Its id is the partner's handle of the dialog. */
@Entity
public class Booking {
    @Id
    UUID handle;

    String orderId;
    String partner;
    boolean undone;

    protected Booking() {}

    Booking(UUID handle, String orderId, String partner) {
        this.handle = handle;
        this.orderId = orderId;
        this.partner = partner;
    }

    void undo() {
        undone = true;
    }

    @Override
    public String toString() {
        return partner + (undone ? " undone" : " done");
    }
}
