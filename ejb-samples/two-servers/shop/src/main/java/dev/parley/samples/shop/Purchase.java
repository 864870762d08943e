package dev.parley.samples.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;

/** An order. It counts its confirmations, so that a repeated one would show. */
@Entity
public class Purchase {
    @Id
    UUID id = UUID.randomUUID();

    int confirmations;

    protected Purchase() {}

    void confirm() {
        confirmations++;
    }
}
