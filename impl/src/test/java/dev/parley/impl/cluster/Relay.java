package dev.parley.impl.cluster;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Stands between a node and the test's PostgreSQL, and can cut a connection just as an answer comes. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicReference<String> trigger = new AtomicReference<>();
    private final AtomicInteger lostAnswers = new AtomicInteger();

    Relay(int target) throws IOException {
        threads.execute(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
                    AtomicBoolean doomed = new AtomicBoolean();
                    threads.execute(() -> pump(client, server, text -> {
                        String wanted = trigger.get();
                        if (wanted != null && text.contains(wanted) && trigger.compareAndSet(wanted, null)) {
                            doomed.set(true);
                        }
                        return true;
                    }));
                    threads.execute(
                            () -> pump(server, client, text -> !doomed.get() || lostAnswers.incrementAndGet() < 0));
                }
            } catch (IOException closed) {
                threads.shutdown();
            }
        });
    }

    private static void pump(Socket from, Socket to, Predicate<String> passes) {
        byte[] buffer = new byte[1 << 16];
        try (InputStream in = from.getInputStream();
                OutputStream out = to.getOutputStream()) {
            to.setTcpNoDelay(true);
            for (int length;
                    (length = in.read(buffer)) > 0
                            && passes.test(new String(buffer, 0, length, StandardCharsets.ISO_8859_1)); ) {
                out.write(buffer, 0, length);
            }
        } catch (IOException closed) {
            // The other direction has closed both sockets.
        }
    }

    int port() {
        return listener.getLocalPort();
    }

    /** The next statement with this text reaches the server and is carried out. */
    void loseTheAnswerTo(String text) {
        trigger.set(text);
    }

    int lostAnswers() {
        return lostAnswers.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
