package dev.parley.benchmarks.syncs;

import dev.parley.benchmarks.workload.SyncMarks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a log of {@code strace -f} shows. An acknowledgement is covered if some thread or process began a sync after the
 * commit or prepare was asked for, and finished it without error before the answer. The tracer holds each thread at a
 * call until it has logged it, so the order of the lines is the order of events.
 *
 * @param acknowledged the commits and prepares that returned
 * @param uncovered those of them that no sync covered
 * @param syncs the syncs that succeeded
 */
public record Trace(int acknowledged, int uncovered, int syncs) {
    private static final Pattern LINE = Pattern.compile("(\\d+) +(<\\.\\.\\. )?(\\w+)(.*)");
    private static final Set<String> SYNCS = Set.of("fsync", "fdatasync", "msync");

    static Trace of(List<String> lines) {
        Map<String, Integer> askedAt = new HashMap<>();
        Map<String, Integer> syncBegunAt = new HashMap<>();
        int latestFinishedSyncBegunAt = -1;
        int acknowledged = 0;
        int uncovered = 0;
        int syncs = 0;
        for (int index = 0; index < lines.size(); index++) {
            Matcher line = LINE.matcher(lines.get(index));
            if (!line.matches()) {
                continue;
            }
            String thread = line.group(1);
            String rest = line.group(4);
            if (SYNCS.contains(line.group(3))) {
                if (line.group(2) == null && !rest.contains("MS_ASYNC")) {
                    syncBegunAt.put(thread, index);
                }
                Integer begun = rest.contains("<unfinished") ? null : syncBegunAt.remove(thread);
                if (begun != null && rest.endsWith("= 0")) {
                    syncs++;
                    latestFinishedSyncBegunAt = Math.max(latestFinishedSyncBegunAt, begun);
                }
            } else if (rest.contains(SyncMarks.ASKED)) {
                askedAt.put(thread, index);
            } else if (rest.contains(SyncMarks.ANSWERED)) {
                acknowledged++;
                Integer asked = askedAt.remove(thread);
                if (asked == null || latestFinishedSyncBegunAt < asked) {
                    uncovered++;
                }
            }
        }
        return new Trace(acknowledged, uncovered, syncs);
    }
}
