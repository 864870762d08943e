package dev.parley.benchmarks.process;

import dev.parley.testing.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;

/** A PostgreSQL server for one run, with {@code fsync} and {@code synchronous_commit} on. */
public final class Databases implements AutoCloseable {
    private static final String SETTINGS = """
            fsync = on
            synchronous_commit = on
            shared_buffers = 512MB
            max_connections = 300
            max_prepared_transactions = 300
            """;

    private final Postgres server;
    private int created;

    public Databases() throws IOException, InterruptedException {
        server = new Postgres(SETTINGS);
    }

    /** Where the server keeps its files. */
    public Path directory() throws IOException {
        return Path.of(text("SHOW data_directory"));
    }

    public Database create() throws IOException {
        String name = "benchmark" + ++created;
        try {
            server.execute("CREATE DATABASE " + name);
        } catch (SQLException e) {
            throw new IOException(e);
        }
        long pid = Long.parseLong(text("SELECT split_part(pg_read_file('postmaster.pid'), chr(10), 1)"));
        return new Database(server.url().replaceFirst("[^/]+$", name), Postgres.USER, server.password(), pid);
    }

    private String text(String query) throws IOException {
        try {
            return server.rows(query, row -> row.getString(1)).get(0);
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
