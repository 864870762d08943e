package dev.parley.benchmarks.workload;

import dev.parley.benchmarks.process.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Records this JVM, and any JVM that serves it, with Java Flight Recorder. */
final class FlightRecording {
    private final Map<Long, String> fileByPid = new LinkedHashMap<>();
    private final String name = "name=cell" + System.nanoTime();
    private boolean started;

    /** A server's file has {@code -broker} added to its name. */
    FlightRecording(String file, List<Long> servers) {
        fileByPid.put(ProcessHandle.current().pid(), file);
        Programs.families(servers)
                .filter(Programs::isJvm)
                .forEach(server -> fileByPid.put(server.pid(), file.replaceFirst("(\\.jfr)?$", "-broker.jfr")));
    }

    void start() {
        if (!started) {
            started = true;
            fileByPid.keySet().forEach(pid -> jcmd(pid, "JFR.start", "settings=profile"));
        }
    }

    /** Writes all that has been recorded so far, and goes on, since a cell may have further phases. */
    void write() {
        fileByPid.forEach((pid, file) -> jcmd(pid, "JFR.dump", "filename=\"" + file + "\""));
    }

    private void jcmd(long pid, String command, String option) {
        try {
            Programs.run(Programs.ofJdk("jcmd"), Long.toString(pid), command, name, option);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
