package dev.parley.benchmarks.workload;

import dev.parley.benchmarks.workload.Subject.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** The phases that cells are made of: sending, receiving, replying, and the check that nothing is left. */
public final class Flow {
    /** How long receivers wait without any message before they call the rest lost. */
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    /** The threads that fill and drain queues outside the timing. */
    public static final int BULK_THREADS = 8;

    private static final int BULK_BATCH = 100;
    private static final int BULK_BATCH_BYTES = 4 << 20;
    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration PARTIAL_BATCH_WAIT = Duration.ofMillis(5);

    private final Subject subject;
    private final Traffic traffic;
    private final Duration patience;
    private final Crew crew;

    public Flow(Subject subject, Traffic traffic, Duration patience) {
        this.subject = subject;
        this.traffic = traffic;
        this.patience = patience;
        this.crew = new Crew(subject, traffic);
    }

    /** Sends as fast as possible. Threads share the messages, so that none runs on alone at the end. */
    void send(Ledger ledger, int messages, int threads, int batch, Stopwatch watch) throws Exception {
        crew.run(Role.SENDER, threads, watch, sender(ledger, messages, threads, batch));
    }

    /** Sends and receives at the same time, with this many threads for each. */
    void relay(Ledger ledger, int messages, int threads, int batch, Stopwatch watch) throws Exception {
        Crew.Job sender = sender(ledger, messages, threads, batch);
        Crew.Job receiver = consumer(messages, batches(ledger, batch));
        List<Role> roles = new ArrayList<>(Collections.nCopies(threads, Role.SENDER));
        roles.addAll(Collections.nCopies(threads, Role.RECEIVER));
        crew.run(roles, watch, (client, thread) -> (thread < threads ? sender : receiver).run(client, thread));
        ledger.checkComplete();
    }

    private Crew.Job sender(Ledger ledger, int messages, int threads, int batch) {
        AtomicInteger claimed = new AtomicInteger();
        return (client, thread) -> {
            Rotation own = new Rotation(thread, threads, ledger);
            for (int first = claimed.getAndAdd(batch); first < messages; first = claimed.getAndAdd(batch)) {
                client.begin();
                for (int index = first; index < Math.min(first + batch, messages); index++) {
                    int stream = traffic.shape().ordered() ? own.next() : index;
                    client.send(stream, ledger.next(stream));
                }
                client.commit();
            }
            return System.nanoTime();
        };
    }

    /** Queues the same number of messages on every stream, one stream after another in turn. */
    public Measurement fill(Ledger ledger, int messages) throws Exception {
        Stopwatch watch = new Stopwatch();
        crew.run(Role.SENDER, BULK_THREADS, watch, (client, thread) -> {
            Rotation own = new Rotation(thread, BULK_THREADS, ledger);
            for (int left = own.evenShare(messages); left > 0; left -= bulkBatch()) {
                own.sendBatch(client, Math.min(left, bulkBatch()));
            }
            return System.nanoTime();
        });
        return watch.rateOf(messages);
    }

    /** Receives requests in batches, and checks that they were all. */
    public Measurement drain(Ledger ledger, int messages) throws Exception {
        Stopwatch watch = new Stopwatch();
        receive(Role.RECEIVER, ledger, messages, BULK_THREADS, bulkBatch(), watch);
        return watch.rateOf(messages);
    }

    public void drainReplies(Ledger replies, int messages) throws Exception {
        receive(Role.REPLY_RECEIVER, replies, messages, BULK_THREADS, bulkBatch(), new Stopwatch());
    }

    /** Receives with a commit after each batch, or after a short wait if the batch does not fill. */
    void receive(Role role, Ledger ledger, int messages, int threads, int batch, Stopwatch watch) throws Exception {
        consume(role, ledger, messages, threads, watch, batches(ledger, batch));
    }

    private static Handler batches(Ledger ledger, int batch) {
        return (client, first) -> {
            ledger.arrived(first);
            return 1 + takeUpTo(client, ledger, batch - 1);
        };
    }

    /** Receives each request, and sends its body back in the same transaction. */
    void reply(Role role, Ledger ledger, int messages, int threads, Stopwatch watch) throws Exception {
        consume(role, ledger, messages, threads, watch, (client, request) -> {
            client.reply(ledger.arrived(request), request);
            return 1;
        });
    }

    /** Begins a transaction, and receives a message that has to come. */
    public static byte[] beginAndAwait(Client client, Duration patience) throws Exception {
        client.begin();
        byte[] body = client.receive(patience);
        if (body == null) {
            throw new CheckFailedException("A message that was due did not come");
        }
        return body;
    }

    /** Receives within the client's open transaction until none comes, and gives the number taken. */
    public static int takeUpTo(Client client, Ledger ledger, int most) throws Exception {
        for (int taken = 0; taken < most; taken++) {
            byte[] body = client.receive(PARTIAL_BATCH_WAIT);
            if (body == null) {
                return taken;
            }
            ledger.arrived(body);
        }
        return most;
    }

    /** Throws if the broker still holds something. A peer's counts trail its commits, so this allows it time. */
    public void checkNothingLeft() throws Exception {
        Countdown wait = new Countdown(1, patience);
        for (Optional<String> left = subject.leftovers(); left.isPresent(); left = subject.leftovers()) {
            if (wait.over()) {
                throw new CheckFailedException("Every message has arrived, but the broker still holds " + left.get());
            }
            Thread.sleep(POLL.toMillis());
        }
    }

    private interface Handler {
        /** Does a transaction's work, given its first message, and gives the number of messages taken. */
        int handle(Client client, byte[] first) throws Exception;
    }

    private void consume(Role role, Ledger ledger, int messages, int threads, Stopwatch watch, Handler handler)
            throws Exception {
        crew.run(role, threads, watch, consumer(messages, handler));
        ledger.checkComplete();
    }

    private Crew.Job consumer(int messages, Handler handler) {
        Countdown countdown = new Countdown(messages, patience);
        return (client, thread) -> {
            long lastCommit = System.nanoTime();
            client.begin();
            while (!countdown.done() && !Thread.currentThread().isInterrupted()) {
                byte[] first = client.receive(POLL);
                if (first != null) {
                    int taken = handler.handle(client, first);
                    client.commit();
                    lastCommit = countdown.countOff(taken);
                    client.begin();
                } else if (countdown.over()) {
                    break;
                }
            }
            client.abandon();
            return lastCommit;
        };
    }

    private int bulkBatch() {
        return Math.max(1, Math.min(BULK_BATCH, BULK_BATCH_BYTES / traffic.bodyBytes()));
    }
}
