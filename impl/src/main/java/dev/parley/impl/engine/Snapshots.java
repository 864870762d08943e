package dev.parley.impl.engine;

import dev.parley.Body;
import dev.parley.admin.ActivatedReader;
import dev.parley.admin.ConversationGroup;
import dev.parley.admin.DelayedMessage;
import dev.parley.admin.DialogEndpoint;
import dev.parley.admin.GroupValue;
import dev.parley.admin.HeldMessage;
import dev.parley.admin.Page;
import dev.parley.admin.PageRequest;
import dev.parley.admin.QueueMonitor;
import dev.parley.admin.QueuedMessage;
import dev.parley.admin.TopicMonitor;
import dev.parley.admin.Totals;
import dev.parley.admin.Views;
import dev.parley.impl.catalog.Lookup;
import dev.parley.impl.catalog.Queue;
import dev.parley.impl.queues.Endpoint;
import dev.parley.impl.queues.Group;
import dev.parley.impl.queues.Identity;
import dev.parley.impl.queues.Ledger;
import dev.parley.impl.queues.MessageRows;
import dev.parley.impl.queues.Progress;
import dev.parley.impl.queues.QueueState;
import dev.parley.impl.queues.Slot;
import dev.parley.impl.queues.StoredMessage;
import dev.parley.impl.transactions.Transaction;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The views, as one transaction or as an outsider sees them. An answer leaves only once what it shows is durable. */
final class Snapshots implements Views {

    static final List<Slot> IN_QUEUE =
            List.of(Slot.ORDINARY, Slot.TIMERS, Slot.ERRORS, Slot.RETAINED_RECEIVED, Slot.RETAINED_SENT);

    private record Found(Endpoint endpoint, Slot slot, StoredMessage message) {}

    private final Supplier<Engine> engines;
    private final @Nullable Transaction viewer;

    Snapshots(Supplier<Engine> engines, @Nullable Transaction viewer) {
        this.engines = engines;
        this.viewer = viewer;
    }

    @Override
    public Totals totals() {
        return read(Snapshots::totalsOf);
    }

    static Totals totalsOf(Engine engine) {
        return new Totals(
                engine.ledger.liveEndpointCount(),
                engine.ledger.messageCount() - engine.ledger.heldCount(),
                engine.ledger.heldCount(),
                engine.deadLetters.letters().size(),
                engine.ledger.timetable().failing().size(),
                engine.xa.table().preparedCount());
    }

    @Override
    public Page<QueueMonitor> queues(PageRequest page) {
        Objects.requireNonNull(page, "page");
        return read(engine -> {
            NavigableMap<Long, Queue> queues = new TreeMap<>();
            lookup(engine).catalog().all(Queue.class).forEach(queue -> queues.put((long) queue.id(), queue));
            return Pages.of(queues, page, (id, queue) -> monitor(engine, queue));
        });
    }

    @Override
    public QueueMonitor queue(String queue) {
        Objects.requireNonNull(queue, "queue");
        return read(engine -> monitor(engine, lookup(engine).queue(null, queue)));
    }

    @Override
    public Page<QueuedMessage> browse(String queue, PageRequest page) {
        Objects.requireNonNull(queue, "queue");
        return messages(
                page,
                engine -> {
                    QueueState state = engine.ledger.queues().of(lookup(engine).queue(null, queue));
                    return oldest(state.occupied(), IN_QUEUE, page);
                },
                (engine, found) -> {
                    Identity side = found.endpoint().identity();
                    UUID group = groupOf(found.endpoint());
                    String database = engine.ledger.lookup().databaseName(side.databaseId());
                    int attempt = found.endpoint().progress().failures() + 1;
                    QueuedMessage.Status status = found.slot().isUnread()
                            ? QueuedMessage.Status.READY
                            : found.slot() == Slot.RETAINED_SENT
                                    ? QueuedMessage.Status.SENT
                                    : QueuedMessage.Status.RECEIVED;
                    return body -> MessageRows.of(status, side, group, database, found.message(), body, attempt);
                });
    }

    @Override
    public Page<HeldMessage> transmissionQueue(PageRequest page) {
        return messages(
                page,
                engine -> oldest(engine.ledger.holding().iterator(), List.of(Slot.HELD), page),
                (engine, found) -> {
                    DialogEndpoint sender = describe(engine, found.endpoint());
                    StoredMessage message = found.message();
                    return body -> new HeldMessage(
                            sender,
                            message.sequence,
                            message.format.type(),
                            body,
                            Instant.ofEpochMilli(message.enqueuedAt),
                            Optional.ofNullable(message.format.envelope().key()),
                            message.format.envelope().headers());
                });
    }

    @Override
    public Page<DialogEndpoint> endpoints(PageRequest page) {
        Objects.requireNonNull(page, "page");
        return read(engine -> Pages.of(
                engine.ledger.endpoints(),
                page,
                (key, endpoint) -> sees(endpoint) ? describe(engine, endpoint) : null));
    }

    @Override
    public Optional<DialogEndpoint> endpoint(UUID handle) {
        Engine engine = engines.get();
        long[] ticket = new long[1];
        Optional<DialogEndpoint> result = engine.lock.call(() -> {
            Endpoint endpoint = engine.ledger.endpoint(handle);
            // Listeners ask this in passing, and need not wait for the commits of other groups.
            ticket[0] = endpoint == null
                    ? engine.ledger.journal().ticket()
                    : endpoint.group().changedIn();
            return Optional.ofNullable(endpoint).filter(this::sees).map(found -> describe(engine, found));
        });
        engine.ledger.journal().awaitDurable(ticket[0]);
        return result;
    }

    @Override
    public Page<ConversationGroup> groups(PageRequest page) {
        Objects.requireNonNull(page, "page");
        return read(engine -> Pages.of(engine.ledger.endpoints(), page, (key, endpoint) -> {
            Group group = sees(endpoint) ? engine.ledger.group(groupOf(endpoint)) : null;
            return group == null || representative(group) != endpoint
                    ? null
                    : new ConversationGroup(
                            group.id,
                            lookup(engine).databaseName(group.databaseId),
                            group.service,
                            group.holder() != null,
                            endpoint.identity().isSystem()
                                    || endpoint.identity().isCarrier());
        }));
    }

    @Override
    public Page<DelayedMessage> delayed(PageRequest page) {
        Objects.requireNonNull(page, "page");
        Ledger ledger = engines.get().ledger;
        return Pages.withBodies(
                ledger.journal().durably(() -> PatternViews.delayed(ledger, page)), page, ledger.journal());
    }

    @Override
    public Page<GroupValue> groupStates(PageRequest page) {
        Objects.requireNonNull(page, "page");
        return read(engine -> PatternViews.states(engine.ledger, page));
    }

    @Override
    public Page<TopicMonitor> topics(PageRequest page) {
        Objects.requireNonNull(page, "page");
        return read(engine -> PatternViews.topics(lookup(engine), engine.post, page));
    }

    @Override
    public Page<ActivatedReader> readers(PageRequest page) {
        Objects.requireNonNull(page, "page");
        return read(engine -> Pages.of(engine.activation.readers(), page, (id, reader) -> reader));
    }

    DialogEndpoint describe(Engine engine, Endpoint endpoint) {
        Identity identity = endpoint.identity();
        Progress progress = endpoint.progress();
        if (isViewers(endpoint) && endpoint.pendingSends > 0) {
            progress = progress.sent(endpoint.pendingSends);
        }
        if (isViewers(endpoint) && endpoint.pendingTimerAt != 0) {
            progress = progress.withTimer(endpoint.pendingTimerAt);
        }
        return new DialogEndpoint(
                identity.handle(),
                identity.conversationId(),
                identity.initiator(),
                lookup(engine).databaseName(identity.databaseId()),
                identity.service(),
                identity.contract(),
                groupOf(endpoint),
                progress.state(),
                identity.farService(),
                Optional.ofNullable(identity.farBroker()),
                identity.priority(),
                Instant.ofEpochMilli(identity.createdAt()),
                Instant.ofEpochMilli(identity.expiresAt()),
                progress.timerAt() == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(progress.timerAt())),
                progress.sendSequence(),
                progress.receiveSequence(),
                endpoint.transmissionStatus,
                identity.isSystem() || identity.isCarrier());
    }

    private QueueMonitor monitor(Engine engine, Queue queue) {
        QueueState state = engine.ledger.queues().of(queue);
        return engine.activation.describe(queue, state.depth() - (viewer == null ? 0 : viewer.removedFrom(state)));
    }

    private <T> Page<T> messages(
            PageRequest page,
            Function<Engine, NavigableMap<Long, Found>> finder,
            BiFunction<Engine, Found, Function<Body, T>> rows) {
        Objects.requireNonNull(page, "page");
        Engine engine = engines.get();
        Page<Pages.Unread<T>> unread = engine.ledger
                .journal()
                .durably(() -> Pages.of(
                        finder.apply(engine),
                        page,
                        (id, found) -> new Pages.Unread<>(
                                id,
                                found.message().bodyId,
                                found.message().format.charset(),
                                rows.apply(engine, found))));
        return Pages.withBodies(unread, page, engine.ledger.journal());
    }

    /** The oldest messages after the page's position, and one more to show that the list goes on. */
    private NavigableMap<Long, Found> oldest(Iterator<Endpoint> endpoints, List<Slot> slots, PageRequest page) {
        NavigableMap<Long, Found> oldest = new TreeMap<>();
        long bound = Long.MAX_VALUE;
        while (endpoints.hasNext()) {
            Endpoint endpoint = endpoints.next();
            for (Slot slot : sees(endpoint) ? slots : List.<Slot>of()) {
                StoredMessage message =
                        slot.isUnread() && isViewers(endpoint) ? endpoint.firstUntaken(slot) : endpoint.first(slot);
                for (; message != null && message.id < bound; message = message.next()) {
                    if (message.id > page.after()) {
                        oldest.put(message.id, new Found(endpoint, slot, message));
                        if (oldest.size() > page.size() + 1) {
                            bound = oldest.pollLastEntry().getKey();
                        }
                    }
                }
            }
        }
        return oldest;
    }

    /** The one endpoint under whose key a group is listed. Outsiders still count one whose MOVE has not committed. */
    private @Nullable Endpoint representative(Group group) {
        Predicate<Endpoint> counts =
                endpoint -> sees(endpoint) && groupOf(endpoint).equals(group.id);
        Endpoint member = group.firstMember(counts);
        return member == null && group.holder() instanceof Transaction holder
                ? holder.moved().filter(counts).findFirst().orElse(null)
                : member;
    }

    private boolean sees(Endpoint endpoint) {
        return isViewers(endpoint) ? !endpoint.isEnding() : endpoint.isLive();
    }

    private boolean isViewers(Endpoint endpoint) {
        return viewer != null && endpoint.group().holder() == viewer;
    }

    private UUID groupOf(Endpoint endpoint) {
        return isViewers(endpoint) ? endpoint.group().id : endpoint.identity().group();
    }

    private Lookup lookup(Engine engine) {
        Lookup draft = viewer == null ? null : viewer.draft();
        return draft != null ? draft : engine.ledger.lookup();
    }

    private <T> T read(Function<Engine, T> view) {
        Engine engine = engines.get();
        return engine.ledger.journal().durably(() -> view.apply(engine));
    }
}
