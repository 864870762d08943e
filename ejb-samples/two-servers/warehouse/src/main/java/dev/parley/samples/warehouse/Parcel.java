package dev.parley.samples.warehouse;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;

/** What was shipped for an order. No constraint stops a second parcel: the broker delivers each order once. */
@Entity
public class Parcel {
    @Id
    UUID id = UUID.randomUUID();

    UUID orderId;

    protected Parcel() {}

    Parcel(UUID orderId) {
        this.orderId = orderId;
    }
}
