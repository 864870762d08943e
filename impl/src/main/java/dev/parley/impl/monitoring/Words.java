package dev.parley.impl.monitoring;

import dev.parley.admin.Finding;
import dev.parley.impl.broker.LogText;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Counts and durations, for sentences. */
public final class Words {
    private static final int MOST_QUOTED_CHARACTERS = 300;

    private Words() {}

    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** In the largest unit of which there are at least two. */
    public static String duration(Duration time) {
        long seconds = Math.max(0, time.toSeconds());
        return seconds < 120
                ? seconds + " s"
                : time.toMinutes() < 120
                        ? time.toMinutes() + " min"
                        : time.toHours() < 48 ? time.toHours() + " h" : time.toDays() + " d";
    }

    /** The first line of an exception or a reason. */
    public static String headline(String text) {
        return StringUtils.abbreviate(text.lines().findFirst().orElse(""), MOST_QUOTED_CHARACTERS);
    }

    /** Advice, followed by commands that need a decision or belong on another instance. */
    static String withCommands(String advice, List<List<String>> commands) {
        return Stream.concat(
                        Stream.of(LogText.oneLine(advice)),
                        commands.stream()
                                .filter(command -> !command.isEmpty())
                                .map(command -> Finding.commandLine(command)))
                .collect(Collectors.joining("\n"));
    }

    static String exceptionType(String stackTrace) {
        return StringUtils.substringBefore(headline(stackTrace), ":");
    }
}
