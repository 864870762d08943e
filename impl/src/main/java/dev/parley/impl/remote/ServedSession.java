package dev.parley.impl.remote;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.ExtensionRegistryLite;
import com.google.protobuf.Parser;
import com.google.protobuf.WireFormat;
import dev.parley.BrokerException;
import dev.parley.TransactionRolledBackException;
import dev.parley.impl.broker.PromptWork;
import dev.parley.impl.broker.Work;
import dev.parley.impl.network.Channel;
import dev.parley.impl.remote.Operation.Target;
import dev.parley.impl.remote.wire.Frame;
import dev.parley.impl.remote.wire.Reply;
import dev.parley.impl.remote.wire.Request;
import java.io.IOException;
import java.util.Optional;
import javax.transaction.xa.XAException;
import org.jspecify.annotations.Nullable;

/**
 * The broker's end of one connection. The thread that reads it runs nothing that waits for a lock or a message, so a
 * rollback, an interrupt or the loss of the client is noticed even while its RECEIVE waits.
 */
final class ServedSession {
    private static final System.Logger LOG = System.getLogger(ServedSession.class.getName());
    private static final Parser<Request> REQUESTS = DiscardUnknownFieldsParser.wrap(Request.parser());

    /** For a request outside any transaction, from a client without full rights. */
    private static final int MAX_SMALL_REQUEST_BYTES = 64 << 10;

    private final BrokerServer server;
    private final Channel channel;
    private final Outbox outbox;
    private final Lanes lanes;
    private final Permissions permissions;
    private final ServedBroker calls;
    private final Holdings holdings;
    private final Completions briefCommits;
    private final Completions slowCommits;
    private final boolean prompt;

    /**
     * @param client names the client across its connections
     * @param identity null for full rights
     */
    ServedSession(BrokerServer server, Channel channel, String client, @Nullable String identity) {
        this.server = server;
        this.channel = channel;
        outbox = new Outbox(channel);
        lanes = new Lanes(channel.identity(), server.threads, this::fail);
        permissions = new Permissions(server, identity);
        holdings = new Holdings(server, permissions, new ServedMarks(server, client, identity));
        calls = new ServedBroker(holdings, outbox, lanes);
        briefCommits = new Completions(server.threads, outbox, this::fail);
        slowCommits = new Completions(server.threads, outbox, this::fail);
        prompt = server.broker.isPrompt();
    }

    /** Returns when the connection has ended. */
    void serve() throws IOException {
        try {
            server.threads.execute(outbox);
            while (true) {
                readFrame();
                briefCommits.release();
                slowCommits.release();
                outbox.flush();
            }
        } finally {
            lanes.close();
            briefCommits.close();
            slowCommits.close();
        }
    }

    /** Returns once the client holds nothing but its prepared work. Any thread may call it, and more than once. */
    void close() {
        outbox.close();
        holdings.close();
    }

    /** One request at a time, so that a frame of many tiny ones cannot fill the heap. */
    private void readFrame() throws IOException {
        CodedInputStream frame =
                Connection.withoutCopying(channel.read(server.maxRequestBytes + Outbox.SHARED_FRAME_BYTES));
        for (int count = 0; !frame.isAtEnd(); count++) {
            if (count == Outbox.MAX_ITEMS_IN_FRAME
                    || WireFormat.getTagFieldNumber(frame.readTag()) != Frame.REQUESTS_FIELD_NUMBER) {
                throw new IOException("The frame is not one that a client writes");
            }
            Request request = frame.readMessage(REQUESTS, ExtensionRegistryLite.getEmptyRegistry());
            if (request.getThread() == 0) {
                signal(request);
            } else {
                admit(request);
            }
        }
    }

    private void signal(Request request) throws IOException {
        Input in = Input.ofRequest(request.getCalls(), false);
        Operation operation = Operations.byId(in.readLong());
        if (operation.target != Target.SIGNALS || request.getCalls().size() > MAX_SMALL_REQUEST_BYTES) {
            throw new IOException(operation + " is no signal");
        }
        try {
            operation.invoke(calls, operation.readArguments(in));
        } catch (XAException e) {
            throw new IOException(e);
        }
    }

    private void admit(Request request) throws IOException {
        long subject = request.getSubject();
        ServedTransaction transaction = holdings.transaction(subject);
        ServedReader reader = holdings.reader(subject);
        try {
            if (request.getOpens()) {
                transaction = holdings.open(subject, null);
            }
            if (transaction != null) {
                transaction.admit(request);
            } else if (request.getCalls().size() > MAX_SMALL_REQUEST_BYTES && !permissions.isFull()) {
                throw subject > 0 ? ServedTransaction.gone() : new IllegalArgumentException("The call is too large");
            }
            if (transaction != null && prompt) {
                runPromptly(request, transaction);
            } else {
                submit(request, request.getCalls(), transaction, reader);
            }
        } catch (BrokerException | IllegalArgumentException refusal) {
            refuse(request, transaction, refusal);
        }
    }

    /** Runs as many of the request's calls as it can on this thread, which saves waking two others. */
    private void runPromptly(Request request, ServedTransaction transaction) throws IOException {
        Thread caller =
                request.getCalls().isEmpty() || request.getCalls().size() > PromptCalls.MAX_BYTES || outbox.isCrowded()
                        ? null
                        : lanes.idleThread(request.getThread(), transaction.pin);
        if (caller == null) {
            submit(request, request.getCalls(), transaction, null);
            return;
        }
        PromptCalls run = PromptCalls.run(permissions, transaction, caller, request.getCalls());
        PromptWork.Commit commit = run.commit();
        if (commit != null) {
            (commit.isBrief() ? briefCommits : slowCommits)
                    .add(() -> answerQuietly(request, transaction, finish(commit)));
        } else if (run.isAnswered()) {
            answerQuietly(request, transaction, run.reply());
        } else {
            submit(request, run.rest(), transaction, null);
        }
    }

    private static Reply.Builder finish(PromptWork.Commit commit) {
        try {
            commit.finish();
            return Reply.newBuilder().setResult(PromptCalls.COMMITTED);
        } catch (RuntimeException doubt) {
            return Reply.newBuilder().setRefusal(Refusals.of(doubt));
        }
    }

    private void answerQuietly(Request request, ServedTransaction transaction, Reply.Builder reply) {
        if (request.getCloses()) {
            transaction.discard();
        }
        if (request.getNumber() != 0) {
            outbox.addQuietly(reply.setNumber(request.getNumber()).build(), Frame.Builder::addReplies);
        }
    }

    private void submit(
            Request request, ByteString calls, @Nullable ServedTransaction transaction, @Nullable ServedReader reader)
            throws IOException {
        lanes.submit(request.getThread(), request.getNumber(), lane -> {
            if (transaction != null) {
                transaction.pin.moveTo(lane);
            } else if (reader != null) {
                reader.pin.moveTo(lane);
            }
            return () -> answer(request, calls, transaction, reader);
        });
    }

    /** The client believes that the request has opened or closed its transaction, which is so in neither case. */
    private void refuse(Request request, @Nullable ServedTransaction transaction, RuntimeException refusal) {
        if (transaction != null) {
            transaction.discard();
        }
        RuntimeException told = request.getSubject() > 0 && refusal instanceof BrokerException refused
                ? new TransactionRolledBackException(refused.number(), String.valueOf(refused.getMessage()))
                : refusal;
        reply(request, Reply.newBuilder().setRefusal(Refusals.of(told)));
    }

    private void answer(
            Request request, ByteString calls, @Nullable ServedTransaction transaction, @Nullable ServedReader reader) {
        Reply.Builder reply = Reply.newBuilder();
        try {
            Input in = Input.ofRequest(calls, permissions.isFull());
            while (in.hasMore()) {
                reply.setResult(call(in, transaction, reader));
            }
        } catch (XAException | RuntimeException refusal) {
            reply.clearResult().setRefusal(Refusals.of(refusal));
        }
        if (request.getCloses() && transaction != null) {
            transaction.discard();
        }
        reply(request, reply);
    }

    private ByteString call(Input in, @Nullable ServedTransaction transaction, @Nullable ServedReader reader)
            throws XAException {
        Operation operation = Operations.byId(in.readLong());
        in.trust(permissions.isAdministrator(operation));
        @Nullable Object[] arguments = operation.readArguments(in);
        Object callee = switch (operation.target) {
            case BROKER -> calls;
            case TRANSACTION -> require(transaction);
            case STATEMENTS -> require(transaction).work();
            case TRANSACTION_VIEWS -> require(transaction).work().views();
            case READER -> reader != null ? reader : ServedReader.GONE;
            case ADMINISTRATION -> Operations.administration(server.broker, operation);
            case SIGNALS -> throw new IllegalArgumentException(operation + " is a signal");
        };
        Work work = operation.target == Target.STATEMENTS || operation.target == Target.TRANSACTION_VIEWS
                ? require(transaction).work()
                : null;
        if (!permissions.check(operation, arguments, work)) {
            return operation.encodeResult(
                    operation.method.getReturnType() == boolean.class
                            ? false
                            : operation.hasResult() ? Optional.empty() : null);
        }
        Object result = operation.invoke(callee, arguments);
        permissions.note(result);
        return operation.encodeResult(result);
    }

    private void reply(Request request, Reply.Builder reply) {
        if (request.getNumber() != 0) {
            outbox.awaitRoom();
            outbox.add(reply.setNumber(request.getNumber()).build(), Frame.Builder::addReplies);
        }
    }

    private static ServedTransaction require(@Nullable ServedTransaction transaction) {
        if (transaction == null) {
            throw ServedTransaction.gone();
        }
        return transaction;
    }

    /** A request that gets no answer would hang its caller, so the connection has to go. */
    private void fail(Throwable failure) {
        LOG.log(
                System.Logger.Level.WARNING,
                "A remote call could not be answered, so its connection is closed",
                failure);
        outbox.close();
    }
}
