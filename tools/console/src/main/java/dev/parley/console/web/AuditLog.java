package dev.parley.console.web;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;

/** One line for each action that is asked for: who, what, on what, and how it ended. */
public final class AuditLog {
    private static final Logger LOG = System.getLogger("dev.parley.console.audit");
    private static final int LONGEST_VALUE = 1000;

    private AuditLog() {}

    public static void done(Visit visit, String outcome) {
        log(Level.INFO, visit, "done", outcome);
    }

    public static void failed(Visit visit, RuntimeException failure) {
        log(Level.WARNING, visit, "failed", String.valueOf(failure.getMessage()));
    }

    /** An attempt that was stopped before it reached the broker. */
    public static void refused(Visit visit, Problem problem) {
        log(Level.WARNING, visit, "refused", String.valueOf(problem.getMessage()));
    }

    private static void log(Level level, Visit visit, String ending, String detail) {
        LOG.log(
                level,
                "User " + safe(visit.user()) + " asked for " + safe(visit.text(Visit.ACTION)) + " on "
                        + safe(visit.subject().toString()) + "; " + ending + ": " + safe(detail));
    }

    private static String safe(String text) {
        return Format.quoted(text.substring(0, Math.min(text.length(), LONGEST_VALUE)));
    }
}
