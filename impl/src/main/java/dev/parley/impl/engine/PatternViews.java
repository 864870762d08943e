package dev.parley.impl.engine;

import dev.parley.GroupState;
import dev.parley.admin.DelayedMessage;
import dev.parley.admin.GroupValue;
import dev.parley.admin.Page;
import dev.parley.admin.PageRequest;
import dev.parley.admin.TopicMonitor;
import dev.parley.impl.catalog.Lookup;
import dev.parley.impl.catalog.Topic;
import dev.parley.impl.dialogs.Post;
import dev.parley.impl.queues.Delay;
import dev.parley.impl.queues.Identity;
import dev.parley.impl.queues.Ledger;
import dev.parley.impl.queues.Origin;
import dev.parley.impl.queues.Parcel;
import dev.parley.impl.queues.StateTable;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** The rows of the views of delays, group states and topics. Call these under the lock. */
final class PatternViews {

    private PatternViews() {}

    static Page<Pages.Unread<DelayedMessage>> delayed(Ledger ledger, PageRequest page) {
        NavigableMap<Long, Delay> first = new TreeMap<>();
        for (Delay delay : ledger.delays().after(page.after())) {
            if (first.size() > page.size()) {
                break;
            }
            if (delay.isStored()) {
                first.put(delay.number, delay);
            }
        }
        return Pages.of(first, page, (number, delay) -> {
            Origin origin = delay.origin();
            Parcel parcel = delay.parcel();
            String database = ledger.lookup().databaseName(origin.databaseId());
            Optional<UUID> handle = Optional.ofNullable(delay.side()).map(Identity::handle);
            return new Pages.Unread<>(
                    number,
                    parcel.bodyId(),
                    parcel.charset,
                    body -> new DelayedMessage(
                            delay.id(),
                            Instant.ofEpochMilli(delay.dueAt),
                            database,
                            origin.service(),
                            origin.isTopic() ? Optional.empty() : Optional.of(origin.toService()),
                            origin.contract(),
                            handle,
                            parcel.type,
                            body,
                            Optional.ofNullable(parcel.envelope.key()),
                            parcel.envelope.headers()));
        });
    }

    static Page<GroupValue> states(Ledger ledger, PageRequest page) {
        PageRequest bounded =
                new PageRequest(page.after(), Math.min(page.size(), Pages.MOST_BODY_BYTES / GroupState.MAX_SIZE));
        return Pages.of(ledger.states().groups(), bounded, (key, group) -> {
            StateTable.State state = Objects.requireNonNull(group.state());
            return new GroupValue(
                    group.id,
                    ledger.lookup().databaseName(group.databaseId),
                    group.service,
                    state.value(),
                    Instant.ofEpochMilli(state.changedAt()));
        });
    }

    static Page<TopicMonitor> topics(Lookup lookup, Post post, PageRequest page) {
        NavigableMap<Long, Topic> topics = new TreeMap<>();
        lookup.catalog().all(Topic.class).forEach(topic -> topics.put((long) topic.id(), topic));
        return Pages.of(
                topics,
                page,
                (id, topic) -> new TopicMonitor(
                        lookup.databaseName(topic.databaseId()),
                        topic.name(),
                        lookup.subscriptionsTo(topic).size(),
                        post.countsOf(topic).published(),
                        post.countsOf(topic).withoutSubscriber()));
    }
}
