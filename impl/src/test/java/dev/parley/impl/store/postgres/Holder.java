package dev.parley.impl.store.postgres;

import com.google.protobuf.ByteString;
import dev.parley.testing.Postgres;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** A node without a cluster around it: it takes the lease for each store that it opens, and never renews it. */
public final class Holder implements AutoCloseable {
    final Member self =
            new Member(UUID.randomUUID(), "node " + UUID.randomUUID(), "localhost", 1, ByteString.EMPTY, false);
    final Membership membership;
    private final PostgresLocation location;

    public Holder(PostgresLocation location) {
        this(location, Duration.ofHours(1));
    }

    Holder(PostgresLocation location, Duration term) {
        this.location = location;
        membership = new Membership(location, null, term);
    }

    /** A new instance on the shared server, for an ordinary role. */
    public static PostgresLocation newInstance() {
        return newInstance(Postgres.shared().url());
    }

    static PostgresLocation newInstance(String url) {
        return new PostgresLocation(
                url,
                UUID.randomUUID().toString(),
                Postgres.ORDINARY_USER,
                Postgres.shared().password());
    }

    Optional<Lease> take() {
        membership.renew(self);
        return membership.takeLease(self);
    }

    public PostgresStore open() {
        return open(take().orElseThrow());
    }

    PostgresStore open(Lease lease) {
        return new PostgresStore(location, membership.storeId(), lease, task -> new Thread(task).start());
    }

    @Override
    public void close() {
        membership.close();
    }
}
