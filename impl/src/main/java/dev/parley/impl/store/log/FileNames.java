package dev.parley.impl.store.log;

import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names in a store's directory. */
final class FileNames {

    static final String IDENTITY = "store.properties";
    static final String BACKUP_IDENTITY = "backup.properties";
    static final String RETIRED_IDENTITY = "migrated.properties";
    static final String COPY_MARK = "restored";
    static final String JVM_LOCK = "jvm.lock";
    static final String PROCESS_LOCK = "process.lock";

    private static final String TEMPORARY = ".parley-tmp";
    private static final String NUMBER = "([01][0-9]{9})";
    private static final Pattern SEGMENT = Pattern.compile(NUMBER + "\\.log");
    private static final Pattern CHECKPOINT = Pattern.compile(NUMBER + "-" + NUMBER + "\\.checkpoint");

    /** The segments that a checkpoint file stands for. */
    record Span(int first, int last) {}

    private FileNames() {}

    static String segment(int number) {
        return String.format(Locale.ROOT, "%010d.log", number);
    }

    static String checkpoint(Span span) {
        return String.format(Locale.ROOT, "%010d-%010d.checkpoint", span.first(), span.last());
    }

    /** A name for a file that means nothing after a restart. */
    static String temporary(String name) {
        return name + TEMPORARY;
    }

    static boolean isTemporary(String name) {
        return name.endsWith(TEMPORARY);
    }

    static boolean isData(String name) {
        return SEGMENT.matcher(name).matches() || CHECKPOINT.matcher(name).matches();
    }

    /** Whether a directory that holds this still counts as empty. */
    static boolean isNegligible(String name) {
        return name.equals(JVM_LOCK)
                || name.equals(PROCESS_LOCK)
                || isTemporary(name)
                || Set.of("lost+found", ".DS_Store", ".gitkeep", ".gitignore").contains(name);
    }

    static NavigableSet<Integer> segments(List<String> names) {
        return matches(SEGMENT, names)
                .map(match -> Integer.valueOf(match.group(1)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    static List<Span> checkpoints(List<String> names) {
        return matches(CHECKPOINT, names)
                .map(match -> new Span(Integer.parseInt(match.group(1)), Integer.parseInt(match.group(2))))
                .toList();
    }

    private static Stream<Matcher> matches(Pattern pattern, List<String> names) {
        return names.stream().map(pattern::matcher).filter(Matcher::matches);
    }
}
