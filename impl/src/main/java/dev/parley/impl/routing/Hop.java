package dev.parley.impl.routing;

import dev.parley.impl.catalog.Address;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One way to reach a service.
 *
 * @param address null for this instance
 * @param broker the broker id that the dialog or the route gives, if either does
 */
public record Hop(@Nullable Address address, @Nullable UUID broker) {
    /** A hop stays the same when the dialog learns or forgets its broker id. */
    boolean isSameAs(Hop other) {
        return Objects.equals(address, other.address)
                && (broker == null || other.broker == null || broker.equals(other.broker));
    }
}
