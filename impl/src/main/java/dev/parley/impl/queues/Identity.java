package dev.parley.impl.queues;

import dev.parley.impl.store.rows.EndpointRow;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The part of an endpoint that rarely changes; {@link EndpointRow} says what the fields mean. */
public record Identity(
        UUID handle,
        UUID conversationId,
        UUID group,
        boolean initiator,
        int databaseId,
        String service,
        String contract,
        String farService,
        @Nullable UUID farBroker,
        long farKey,
        int priority,
        long createdAt,
        long expiresAt,
        int notificationId,
        @Nullable FarSide remote) {

    /** The longest lifetime, and the default (DLG-3). */
    public static final long MAX_LIFETIME_MILLIS = Integer.MAX_VALUE * 1000L;

    public boolean isSystem() {
        return notificationId != 0;
    }

    public Identity inGroup(UUID newGroup) {
        return with(newGroup, farBroker, farKey, remote);
    }

    public Identity joinedTo(UUID broker, long key) {
        return with(group, broker, key, null);
    }

    /** Ties the dialog to a broker in another instance, or with nulls, frees it again. */
    public Identity pinnedTo(@Nullable UUID broker, @Nullable FarSide farSide) {
        return with(group, broker, 0, farSide);
    }

    public boolean owesError() {
        return remote != null && remote.owedError() != 0;
    }

    private Identity with(UUID newGroup, @Nullable UUID broker, long key, @Nullable FarSide farSide) {
        return new Identity(
                handle,
                conversationId,
                newGroup,
                initiator,
                databaseId,
                service,
                contract,
                farService,
                broker,
                key,
                priority,
                createdAt,
                expiresAt,
                notificationId,
                farSide);
    }

    public EndpointRow toRow() {
        EndpointRow.Builder row = EndpointRow.newBuilder()
                .setHandle(Guids.of(handle))
                .setConversationId(Guids.of(conversationId))
                .setGroup(Guids.of(group))
                .setInitiator(initiator)
                .setDatabaseId(databaseId)
                .setService(service)
                .setContract(contract)
                .setFarService(farService)
                .setFarEndpoint(farKey)
                .setPriority(priority)
                .setCreatedAt(createdAt)
                .setExpiresAt(expiresAt)
                .setNotificationId(notificationId);
        if (farBroker != null) {
            row.setFarBroker(Guids.of(farBroker));
        }
        if (remote != null) {
            row.setRemote(remote.toRow());
        }
        return row.build();
    }

    /** Interns the names, which millions of endpoints may share. */
    public static Identity of(EndpointRow row) {
        return new Identity(
                Guids.toUuid(row.getHandle()),
                Guids.toUuid(row.getConversationId()),
                Guids.toUuid(row.getGroup()),
                row.getInitiator(),
                row.getDatabaseId(),
                row.getService().intern(),
                row.getContract().intern(),
                row.getFarService().intern(),
                row.hasFarBroker() ? Guids.toUuid(row.getFarBroker()) : null,
                row.getFarEndpoint(),
                row.getPriority(),
                row.getCreatedAt(),
                row.getExpiresAt(),
                row.getNotificationId(),
                row.hasRemote() ? FarSide.of(row.getRemote()) : null);
    }
}
