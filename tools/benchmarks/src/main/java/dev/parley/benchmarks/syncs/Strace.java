package dev.parley.benchmarks.syncs;

import dev.parley.benchmarks.process.Programs;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code strace}, attached to running processes of this run. */
public final class Strace implements AutoCloseable {
    private static final String CALLS = "trace=/^(fsync|fdatasync|msync|access|faccessat2?)$";

    private final Path log;
    private final Process process;

    /** Returns once it has attached to these processes, and to all that they have started. */
    public Strace(List<Long> pids, Path log) throws IOException {
        this.log = log;
        List<String> command =
                new ArrayList<>(List.of("strace", "-f", "-e", CALLS, "-e", "signal=none", "-o", log.toString()));
        List<Long> traced =
                Programs.families(pids).map(ProcessHandle::pid).distinct().toList();
        traced.forEach(pid -> command.addAll(List.of("-p", pid.toString())));
        process = new ProcessBuilder(command).start();
        BufferedReader notices = process.errorReader();
        // It has one line for each process, which is a complaint if that one has ended meanwhile.
        for (int awaited = traced.size(); awaited > 0; awaited--) {
            String notice = notices.readLine();
            if (notice == null || !notice.matches(".*(attached|No such process).*")) {
                process.destroy();
                throw new IOException(
                        "strace could not attach, which needs root or kernel.yama.ptrace_scope=0: " + notice);
            }
        }
        // It tells of every new thread, and would stop once the pipe is full.
        new Thread(() -> notices.lines().forEach(notice -> {})).start();
    }

    /** Detaches, and reads the log. */
    public Trace finish() throws IOException {
        close();
        return Trace.of(Files.readAllLines(log, StandardCharsets.ISO_8859_1));
    }

    @Override
    public void close() {
        // Unlike the process's own method, this leaves its streams open.
        process.toHandle().destroy();
        process.onExit().join();
    }
}
