package dev.parley.benchmarks.process;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** Programs that run to their end, and what processes need from the machine. */
public final class Programs {
    public static final String LOOPBACK = "127.0.0.1";

    private Programs() {}

    public static String ofJdk(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** Gives the program's output, or throws with it if the program fails. */
    public static String run(String... command) throws IOException {
        return run(Set.of(0), List.of(command));
    }

    /** The same for a program that has these exit codes when it succeeds. */
    public static String run(Set<Integer> successes, List<String> command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = IOUtils.toString(process.getInputStream(), Charset.defaultCharset());
        if (!successes.contains(process.onExit().join().exitValue())) {
            throw new IOException(command.get(0) + " failed: " + output.strip());
        }
        return output;
    }

    /** Whether a process runs the same {@code java} as this one. */
    public static boolean isJvm(ProcessHandle process) {
        return process.info().command().equals(ProcessHandle.current().info().command());
    }

    /** These processes and all that they have started. */
    public static Stream<ProcessHandle> families(List<Long> pids) {
        return pids.stream()
                .flatMap(pid -> ProcessHandle.of(pid).stream())
                .flatMap(head -> Stream.concat(Stream.of(head), head.descendants()));
    }

    /** Ends a process and all that it has started, as {@code kill -9} does. */
    public static void kill(ProcessHandle process) {
        families(List.of(process.pid())).toList().forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }
}
