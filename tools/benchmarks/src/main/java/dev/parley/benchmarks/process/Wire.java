package dev.parley.benchmarks.process;

import com.google.gson.Gson;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** Values between a JVM and one that it started, as lines of JSON on the latter's standard streams. */
public final class Wire {
    // The JVM and its agents write to standard output too.
    private static final String VALUE = "@benchmark ";
    private static final String FAILURE = "@benchmark-failed ";
    private static final Gson GSON = new Gson();

    private final BufferedReader in;
    private final PrintStream out;

    Wire(InputStream in, OutputStream out) {
        this.in = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8));
        this.out = new PrintStream(out, true, StandardCharsets.UTF_8);
    }

    /** The child's end. Any failure on the calling thread ends the JVM, which a broker's threads would keep alive. */
    public static Wire toParent() {
        // An application server may have replaced System.out.
        Wire wire = new Wire(System.in, new FileOutputStream(FileDescriptor.out));
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            System.getLogger(Wire.class.getName()).log(System.Logger.Level.ERROR, "The measurement failed", failure);
            wire.out.println(FAILURE + GSON.toJson(failure.toString()));
            System.exit(1);
        });
        return wire;
    }

    public void write(Object value) {
        out.println(VALUE + GSON.toJson(value));
    }

    /**
     * The next value, or empty once the other end has closed. Other lines go to standard error.
     *
     * @throws IOException with the reason, if the other end has failed
     */
    public <T> Optional<T> read(Class<T> type) throws IOException {
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            if (line.startsWith(VALUE)) {
                return Optional.of(GSON.fromJson(line.substring(VALUE.length()), type));
            }
            if (line.startsWith(FAILURE)) {
                throw new IOException(GSON.fromJson(line.substring(FAILURE.length()), String.class));
            }
            System.err.println(line);
        }
        return Optional.empty();
    }
}
