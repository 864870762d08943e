package dev.parley.benchmarks.workload;

import java.io.File;

/**
 * Shows a tracer of system calls when a thread asks for a commit or a prepare, and when it has the answer. Each mark
 * is a check of a file that does not exist. Without the system property, a mark costs nothing.
 */
public final class SyncMarks {
    public static final String PROPERTY = "benchmarks.marks";
    public static final String ASKED = "mark:asked";
    public static final String ANSWERED = "mark:answered";

    private static final boolean WANTED = Boolean.getBoolean(PROPERTY);

    private SyncMarks() {}

    public static void asked() {
        mark(ASKED);
    }

    public static void answered() {
        mark(ANSWERED);
    }

    private static void mark(String name) {
        if (WANTED) {
            boolean unused = new File(name).canRead();
        }
    }
}
