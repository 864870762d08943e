package dev.parley.impl.remote;

import com.google.protobuf.ByteString;
import dev.parley.BrokerException;
import dev.parley.impl.broker.PromptWork;
import dev.parley.impl.remote.Operation.Target;
import dev.parley.impl.remote.wire.Reply;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import org.jspecify.annotations.Nullable;

/**
 * Runs the first calls of a request on the thread that reads the connection, until one would wait or is refused.
 * That one has changed nothing, and is left to the lane, where it waits or is refused as any call would be.
 */
final class PromptCalls {
    /** A larger body takes longer to copy and validate than a hand-off does, and holds the other callers up. */
    static final int MAX_BYTES = 8 << 10;

    private static final Operation COMMIT = Operations.named(Target.TRANSACTION, "commit");

    /** The result of a commit that brings no next delivery. */
    static final ByteString COMMITTED = COMMIT.encodeResult(List.of());

    /** The statements that read no body, and wait for nothing but a lock. */
    private static final Set<Operation> STAGING = Stream.of(
                    "beginDialog", "send", "sendOn", "sendOneWay", "publish", "end", "endWithError", "startTimer")
            .map(name -> Operations.named(Target.STATEMENTS, name))
            .collect(Collectors.toUnmodifiableSet());

    private final Permissions permissions;
    private final ServedTransaction transaction;
    private final Thread caller;
    private final Reply.Builder reply = Reply.newBuilder();
    private ByteString rest;
    private PromptWork.@Nullable Commit commit;

    private PromptCalls(Permissions permissions, ServedTransaction transaction, Thread caller, ByteString calls) {
        this.permissions = permissions;
        this.transaction = transaction;
        this.caller = caller;
        rest = calls;
    }

    /** @param caller the thread of the lane that would have run the calls */
    static PromptCalls run(Permissions permissions, ServedTransaction transaction, Thread caller, ByteString calls) {
        PromptCalls run = new PromptCalls(permissions, transaction, caller, calls);
        Input in = Input.ofRequest(calls, permissions.isFull());
        while (in.hasMore() && run.tryCall(in)) {
            run.rest = calls.substring(calls.size() - in.remaining());
        }
        return run;
    }

    /** The calls that have not run. */
    ByteString rest() {
        return rest;
    }

    /** Whether nothing is left for the lane. */
    boolean isAnswered() {
        return rest.isEmpty() || reply.hasRefusal();
    }

    Reply.Builder reply() {
        return reply;
    }

    /** Null unless the request ended with a commit, which has been started. */
    PromptWork.@Nullable Commit commit() {
        return commit;
    }

    private boolean tryCall(Input in) {
        try {
            Operation operation = Operations.byId(in.readLong());
            if (!(operation == COMMIT || STAGING.contains(operation))
                    || !(transaction.work() instanceof PromptWork own)) {
                return false;
            }
            PromptWork work = own.onBehalfOf(caller);
            in.trust(permissions.isAdministrator(operation));
            @Nullable Object[] arguments = operation.readArguments(in);
            if (!permissions.check(operation, arguments, work)) {
                return false;
            } else if (operation == COMMIT) {
                return !in.hasMore() && tryCommit(work, arguments);
            }
            reply.setResult(operation.encodeResult(operation.invoke(work, arguments)));
            return true;
        } catch (BrokerException leftToTheLane) {
            return false;
        } catch (XAException | RuntimeException failure) {
            // Only a refusal is sure to have changed nothing, so this call must not run again.
            reply.clearResult().setRefusal(Refusals.of(failure));
            return false;
        }
    }

    private boolean tryCommit(PromptWork work, @Nullable Object[] arguments) {
        if (Long.valueOf(0).equals(arguments[1]) && arguments[0] instanceof Optional<?> mark) {
            commit = transaction.startCommit(work, mark.map(Calls.Mark.class::cast));
        }
        return commit != null;
    }
}
