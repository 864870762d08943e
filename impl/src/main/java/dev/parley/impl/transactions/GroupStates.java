package dev.parley.impl.transactions;

import dev.parley.Body;
import dev.parley.BrokerException;
import dev.parley.ErrorNumbers;
import dev.parley.GroupState;
import dev.parley.impl.broker.Owner;
import dev.parley.impl.catalog.KeyGroups;
import dev.parley.impl.catalog.Lookup;
import dev.parley.impl.queues.Group;
import dev.parley.impl.queues.Ledger;
import dev.parley.impl.queues.StateTable;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The statements that read and write a group's state, under the engine's lock. */
public final class GroupStates {

    /** @param ticket the batch that has to be durable before the value leaves */
    record Reading(Optional<Body> value, long ticket) {}

    private final Ledger ledger;
    private final Statements statements;
    private final Outcomes outcomes;
    private final Quota quota;

    public GroupStates(Ledger ledger, Statements statements, Outcomes outcomes, Quota quota) {
        this.ledger = ledger;
        this.statements = statements;
        this.outcomes = outcomes;
        this.quota = quota;
    }

    Reading get(Transaction transaction, UUID id) {
        Group group = lock(transaction, id);
        return group == null
                ? new Reading(Optional.empty(), ledger.journal().ticket())
                : new Reading(valueOf(group, transaction), group.changedIn());
    }

    void set(Transaction transaction, UUID id, Optional<Body> value) {
        int size = value.map(Body::size).orElse(0);
        if (size > GroupState.MAX_SIZE) {
            throw new BrokerException(
                    ErrorNumbers.STATE_TOO_LARGE,
                    "A group's state may have " + GroupState.MAX_SIZE + " bytes, not " + size
                            + ". Keep the rest in a table.");
        }
        if (value.isPresent() && !Quota.hasKnownCharset(value.get())) {
            throw Quota.unknownCharset("This group state", value.get());
        }
        Group group = lock(transaction, id);
        boolean exists = group != null
                && (group.firstMember(member -> true) != null
                        || KeyGroups.serviceOf(id, ledger.lookup().catalog()) != null);
        if (group == null || !exists) {
            if (value.isPresent()) {
                throw Owner.noGroup(id);
            }
            return;
        }
        if (value.isPresent()
                && size > valueOf(group, transaction).map(Body::size).orElse(-1)) {
            quota.checkRoom(transaction);
        }
        Operation change = new PatternOperations.SetState(transaction, group, value);
        quota.checkSize(transaction, change.weight());
        statements.add(transaction, change);
    }

    Optional<Owner> ownerOf(Transaction transaction, UUID id) {
        Lookup lookup = statements.lookup(transaction);
        return Optional.ofNullable(ledger.group(id))
                .map(group -> new Owner(lookup.databaseName(group.databaseId), group.service, false))
                .or(() -> Optional.ofNullable(KeyGroups.serviceOf(id, lookup.catalog()))
                        .map(service -> new Owner(lookup.databaseName(service.databaseId()), service.name(), false)));
    }

    private @Nullable Group lock(Transaction transaction, UUID id) {
        Group group = ledger.groupOrKeys(id);
        if (group != null) {
            outcomes.lock(transaction, group);
        }
        return group;
    }

    private static Optional<Body> valueOf(Group group, Transaction transaction) {
        PatternOperations.SetState own = transaction.states.get(group);
        return own != null ? own.value() : Optional.ofNullable(group.state()).map(StateTable.State::value);
    }
}
