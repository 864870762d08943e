package dev.parley.benchmarks.process;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;

/**
 * How to start a JVM.
 *
 * @param options may override the heap size and the collector
 * @param program what follows the options on the command line
 * @param errors where its standard error goes
 */
public record Launch(int heapGibibytes, String collector, List<String> options, List<String> program, Redirect errors) {
    /** Runs a class from this class path. */
    public static Launch of(Class<?> main, int heapGibibytes, String collector, List<String> options) {
        List<String> program = List.of("-cp", System.getProperty("java.class.path"), main.getName());
        return new Launch(heapGibibytes, collector, options, program, Redirect.INHERIT);
    }

    Process start() throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Programs.ofJdk("java"),
                "-Xms" + heapGibibytes + "g",
                "-Xmx" + heapGibibytes + "g",
                "-XX:+ExitOnOutOfMemoryError",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=error"));
        // The JVM refuses to start with two collectors.
        if (options.stream().noneMatch(option -> option.matches("-XX:\\+Use\\w+GC"))) {
            command.add("-XX:+Use" + collector + "GC");
        }
        command.addAll(options);
        command.addAll(program);
        return new ProcessBuilder(command).redirectError(errors).start();
    }
}
