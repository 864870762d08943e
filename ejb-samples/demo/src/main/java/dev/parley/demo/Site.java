package dev.parley.demo;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of the two servers: a folder with its store and database, and the port of its broker. */
final class Site implements AutoCloseable {
    static final String HOST = "127.0.0.1";

    private static final Path SAMPLE = Build.HOME.resolve("ejb-samples/two-servers");
    private static final Set<Integer> SUCCESS_OR_WARNING = Set.of(0, 4);

    private final Path run;
    private final String name;
    private final int port;
    private @Nullable LaunchedServer server;

    Site(Path run, String name) throws IOException {
        this.run = run;
        this.name = name;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
    }

    /** Runs {@code parley} in a folder, and returns what it prints. */
    static String parley(Path directory, Object... arguments) throws IOException, InterruptedException {
        List<String> command = Build.java("-XX:TieredStopAtLevel=1", "-jar", Build.CLI);
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (!SUCCESS_OR_WARNING.contains(process.waitFor())) {
            throw new IOException("parley " + arguments[0] + " failed: " + output);
        }
        return output;
    }

    /** Starts the server with the sample's routes, pointed at the port that the peer has in this run. */
    void start(Site peer) throws IOException {
        String routes = Files.readString(SAMPLE.resolve(name).resolve("routes.sql"));
        Files.writeString(
                Files.createDirectories(directory()).resolve("routes.sql"),
                routes.replaceFirst(":402[23]'", ":" + peer.port + "'"));
        server = LaunchedServer.launch(
                directory(),
                "--deploy=" + SAMPLE.resolve(name + "/target/" + name + ".war"),
                "--datasource=" + Build.SAMPLES_DATA_SOURCE,
                "--lib=" + Build.DERBY_JARS,
                "--listen=" + HOST + ":" + port,
                "--key-store=" + run.resolve("parley-certs/" + name + ".p12"),
                "--adapter=definitions=" + directory().resolve("routes.sql"));
    }

    Http awaitReady() throws InterruptedException {
        URI application = Objects.requireNonNull(server).awaitReady().resolve(name + "/");
        System.out.println("The " + name + " is at " + application + ", and its broker on port " + port);
        return new Http(application);
    }

    void stop() throws IOException, InterruptedException {
        LaunchedServer running = Objects.requireNonNull(server);
        if (running.stop() != 0) {
            throw new IllegalStateException("The " + name + " did not stop cleanly. See " + running.log());
        }
    }

    String diagnose() throws IOException, InterruptedException {
        return parley(directory(), "diagnose");
    }

    /** The broker's metrics of these names, each summed over its labels. */
    Map<String, Long> metrics(List<String> names) throws IOException, InterruptedException {
        String scrape = parley(directory(), "status", "--prometheus");
        Map<String, Long> sums = new TreeMap<>();
        for (String metric : names) {
            if (!scrape.contains("# TYPE parley_" + metric + " ")) {
                throw new IllegalStateException("The " + name + " does not report " + metric);
            }
            sums.put(
                    metric,
                    scrape.lines()
                            .filter(line -> line.matches("parley_" + metric + "[ {].*"))
                            .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                            .sum());
        }
        return sums;
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
    }

    private Path directory() {
        return run.resolve(name);
    }
}
