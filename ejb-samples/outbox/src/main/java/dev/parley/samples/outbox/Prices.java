package dev.parley.samples.outbox;

import jakarta.ejb.Stateless;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;

/** Stands for the programs that write to the table and know nothing of messages. */
@Stateless
@Path("prices/{item: \\w{1,40}}")
public class Prices {
    @PersistenceContext
    EntityManager db;

    /** Adds them all, or none if the database refuses one. */
    @POST
    public void add(@PathParam("item") String item, @FormParam("cents") List<Integer> prices) {
        for (int cents : prices) {
            db.createNativeQuery("INSERT INTO prices VALUES (?1, ?2)")
                    .setParameter(1, item)
                    .setParameter(2, cents)
                    .executeUpdate();
        }
    }

    @GET
    @Produces(MediaType.TEXT_PLAIN)
    public String history(@PathParam("item") String item) {
        List<?> changes = db.createNativeQuery("SELECT cents FROM price_history WHERE item = ?1 ORDER BY id")
                .setParameter(1, item)
                .getResultList();
        return changes.toString();
    }
}
