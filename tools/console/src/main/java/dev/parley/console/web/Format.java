package dev.parley.console.web;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Numbers, times and sizes as people read them. */
public final class Format {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'").withZone(ZoneOffset.UTC);
    private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Format() {}

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** A number with a noun whose plural takes an s. */
    public static String count(long number, String noun) {
        return count(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String decimal(double number) {
        return String.format(Locale.ROOT, number >= 10 || number == Math.rint(number) ? "%,.0f" : "%.1f", number);
    }

    public static String bytes(long bytes) {
        if (bytes < 1024) {
            return count(bytes, "byte");
        }
        int unit = Math.min((63 - Long.numberOfLeadingZeros(bytes)) / 10, UNITS.size());
        return decimal((double) bytes / (1L << (10 * unit))) + " " + UNITS.get(unit - 1);
    }

    /** A duration in its two largest units. */
    public static String duration(Duration duration) {
        if (duration.toDays() > 0) {
            return count(duration.toDays()) + " d " + duration.toHoursPart() + " h";
        } else if (duration.toHours() > 0) {
            return duration.toHours() + " h " + duration.toMinutesPart() + " min";
        } else if (duration.toMinutes() > 0) {
            return duration.toMinutes() + " min " + duration.toSecondsPart() + " s";
        }
        return Math.max(0, duration.toSeconds()) + " s";
    }

    public static String relative(Instant time, Instant now) {
        Duration distance = Duration.between(time, now).abs();
        if (distance.toSeconds() == 0) {
            return "now";
        }
        return time.isAfter(now) ? "in " + duration(distance) : duration(distance) + " ago";
    }

    public static String time(Instant time) {
        return TIME.format(time);
    }

    /** {@code DISCONNECTED_INBOUND} as "Disconnected inbound". */
    public static String words(Enum<?> constant) {
        String name = constant.name();
        return name.charAt(0) + name.substring(1).replace('_', ' ').toLowerCase(Locale.ROOT);
    }

    /** The start of the text's first line. */
    public static String firstLine(String text, int length) {
        String line = text.strip().lines().findFirst().orElse("");
        return line.codePointCount(0, line.length()) <= length
                ? line
                : line.substring(0, line.offsetByCodePoints(0, length)) + "…";
    }

    /** The text in quotes, with nothing in it that could end the quotes or the line of a log. */
    public static String quoted(String text) {
        return '"'
                + UNPRINTABLE
                        .matcher(text.replace("\\", "\\\\").replace("\"", "\\\""))
                        .replaceAll(found ->
                                String.format("\\\\u%04x", found.group().codePointAt(0)))
                + '"';
    }
}
