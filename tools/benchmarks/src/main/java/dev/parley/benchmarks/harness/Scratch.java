package dev.parley.benchmarks.harness;

import dev.parley.benchmarks.process.Database;
import dev.parley.benchmarks.process.Databases;
import dev.parley.benchmarks.process.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/**
 * A new folder for the brokers' data, and PostgreSQL once somebody needs it. Both go, with any JVM still using them,
 * when the run ends or is interrupted.
 */
public final class Scratch implements AutoCloseable {
    private static final Set<String> IN_MEMORY = Set.of("tmpfs", "ramfs");

    private final Path directory;
    private final Thread onInterrupt = new Thread(this::abort);
    private @Nullable Databases databases;
    private volatile boolean interrupted;

    /** Refuses a file system in memory, where a sync does nothing. */
    public Scratch(Path parent) throws IOException {
        requireDisk(Files.createDirectories(parent), "--data");
        directory = Files.createTempDirectory(parent.toAbsolutePath(), "benchmark-");
        Runtime.getRuntime().addShutdownHook(onInterrupt);
    }

    private static void requireDisk(Path folder, String option) throws IOException {
        String type = Files.getFileStore(folder).type();
        if (IN_MEMORY.contains(type)) {
            throw new IOException(
                    folder + " is on " + type + ", where a sync does nothing. Name a disk with " + option + ".");
        }
    }

    public Path directory() {
        return directory;
    }

    public Database newDatabase() throws IOException, InterruptedException {
        if (databases == null) {
            databases = new Databases();
        }
        requireDisk(databases.directory(), "java -Djava.io.tmpdir");
        return databases.create();
    }

    /** Keeps a JVM that the interruption has killed from being started again. */
    void checkNotInterrupted() throws InterruptedException {
        if (interrupted) {
            throw new InterruptedException();
        }
    }

    @Override
    public void close() throws IOException {
        if (interrupted) {
            return;
        }
        Runtime.getRuntime().removeShutdownHook(onInterrupt);
        if (databases != null) {
            databases.close();
        }
        PathUtils.deleteDirectory(directory);
    }

    /** PostgreSQL has a hook of its own, whose programs are children too. */
    private void abort() {
        interrupted = true;
        ProcessHandle.current().children().filter(Programs::isJvm).forEach(Programs::kill);
        try {
            PathUtils.deleteDirectory(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
