package dev.parley.samples.warehouse;

import jakarta.ejb.Stateless;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.stream.Collectors;

/** Tells what has been shipped. */
@Stateless
@Path("parcels")
@Produces(MediaType.TEXT_PLAIN)
public class Parcels {
    @PersistenceContext
    EntityManager db;

    /** A line for each order, with the number of its parcels. */
    @GET
    public String list() {
        return db.createQuery("SELECT p.orderId, COUNT(p) FROM Parcel p GROUP BY p.orderId", Object[].class)
                .getResultStream()
                .map(row -> row[0] + "=" + row[1] + "\n")
                .collect(Collectors.joining());
    }
}
