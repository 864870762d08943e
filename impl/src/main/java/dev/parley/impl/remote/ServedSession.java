package dev.parley.impl.remote;

import dev.parley.BrokerException;
import dev.parley.ErrorNumbers;
import dev.parley.OutcomeUnknownException;
import dev.parley.Savepoint;
import dev.parley.TransactionRolledBackException;
import dev.parley.admin.Controls;
import dev.parley.admin.DeadLetters;
import dev.parley.admin.Failures;
import dev.parley.admin.InDoubtTransactions;
import dev.parley.admin.Monitoring;
import dev.parley.admin.Views;
import dev.parley.impl.broker.Broker;
import dev.parley.impl.broker.LocalWork;
import dev.parley.impl.catalog.Catalog;
import dev.parley.impl.catalog.CatalogChange;
import dev.parley.impl.catalog.CatalogObject;
import dev.parley.impl.remote.wire.Call;
import dev.parley.impl.remote.wire.Reply;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers the calls of one connection, on one thread. Any thread may {@link #abandon()} it. */
final class ServedSession implements Session {

    private static final System.Logger LOG = System.getLogger(ServedSession.class.getName());

    private record Callee(Class<?> type, Object object) {}

    private final Broker broker;
    private final List<Savepoint> savepoints = new ArrayList<>();
    private volatile LocalWork work;
    private @Nullable Catalog lastSent;

    ServedSession(Broker broker) {
        this.broker = broker;
        work = broker.begin();
    }

    /** Rolls back, which also ends any wait of the connection's thread. */
    void abandon() {
        work.rollback();
    }

    /** Throws for a call that makes no sense, after which the connection is dropped. */
    Reply answer(Call call) throws IOException, IllegalAccessException {
        Callee callee = callee(call.getTarget());
        Method method = Stream.of(callee.type().getMethods())
                .filter(candidate -> candidate.getName().equals(call.getMethod())
                        && candidate.getParameterCount() == call.getArgumentsCount()
                        && Modifier.isAbstract(candidate.getModifiers()))
                .findFirst()
                .orElseThrow(() -> new IOException("The call names no method"));
        List<@Nullable Object> arguments = new ArrayList<>();
        for (Type type : method.getGenericParameterTypes()) {
            arguments.add(Values.decode(call.getArguments(arguments.size()), type));
        }
        try {
            return Reply.newBuilder()
                    .setResult(Values.encode(method.invoke(callee.object(), arguments.toArray())))
                    .build();
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof BrokerException refusal) {
                return refusal(refusal);
            }
            LOG.log(System.Logger.Level.WARNING, "A remote call to " + method.getName() + " failed", e.getCause());
            return refusal(
                    new BrokerException(ErrorNumbers.ILLEGAL_USE, "The call failed in the broker: " + e.getCause()));
        }
    }

    static Reply refusal(BrokerException e) {
        Reply.Refusal.Kind kind = e instanceof TransactionRolledBackException
                ? Reply.Refusal.Kind.ROLLED_BACK
                : e instanceof OutcomeUnknownException
                        ? Reply.Refusal.Kind.OUTCOME_UNKNOWN
                        : Reply.Refusal.Kind.REFUSED;
        return Reply.newBuilder()
                .setRefusal(Reply.Refusal.newBuilder()
                        .setKind(kind)
                        .setNumber(e.number())
                        .setMessage(String.valueOf(e.getMessage())))
                .build();
    }

    @Override
    public void begin() {
        work.rollback();
        savepoints.clear();
        work = broker.begin();
    }

    @Override
    public Optional<List<CatalogObject>> catalog(boolean ofTransaction) {
        Catalog catalog = ofTransaction ? work.catalog() : broker.catalog();
        if (catalog == lastSent) {
            return Optional.empty();
        }
        lastSent = catalog;
        return Optional.of(catalog.changesSince(new Catalog()).stream()
                .map(change -> Objects.requireNonNull(change.after()))
                .toList());
    }

    @Override
    public void lockCatalog() {
        work.changeCatalog(unchanged -> {});
    }

    @Override
    public void changeCatalog(List<CatalogChange> changes) {
        work.changeCatalog(catalog -> changes.forEach(catalog::apply));
    }

    @Override
    public int savepoint() {
        savepoints.add(work.savepoint());
        return savepoints.size() - 1;
    }

    @Override
    public void rollbackTo(int savepoint) {
        work.rollbackTo(
                savepoint >= 0 && savepoint < savepoints.size() ? savepoints.get(savepoint) : new Savepoint() {});
    }

    @Override
    public void backUpTo(String directory) {
        broker.backUpTo(Path.of(directory));
    }

    private Callee callee(Call.Target target) throws IOException {
        return switch (target) {
            case SESSION -> new Callee(Session.class, this);
            case WORK -> new Callee(LocalWork.class, work);
            case WORK_VIEWS -> new Callee(Views.class, work.views());
            case VIEWS -> new Callee(Views.class, broker.views());
            case MONITORING -> new Callee(Monitoring.class, broker.monitoring());
            case CONTROLS -> new Callee(Controls.class, broker.controls());
            case FAILURES -> new Callee(Failures.class, broker.failures());
            case DEAD_LETTERS -> new Callee(DeadLetters.class, broker.deadLetters());
            case IN_DOUBT -> new Callee(InDoubtTransactions.class, broker.inDoubt());
            case UNRECOGNIZED -> throw new IOException("The call names no target");
        };
    }
}
