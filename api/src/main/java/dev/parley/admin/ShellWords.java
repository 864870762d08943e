package dev.parley.admin;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Pattern;

/** Quotes text so that a shell reads it as one word, and a terminal shows it without obeying it. */
final class ShellWords {
    private static final Pattern PLAIN = Pattern.compile("[\\w/.:,+-][\\w/.:,+=@-]*");
    private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
    private static final Pattern LIVE_IN_DOUBLE_QUOTES = Pattern.compile("[\"$`\\\\!]");

    private ShellWords() {}

    static String quoted(String word) {
        if (PLAIN.matcher(word).matches()) {
            return word;
        }
        if (UNSEEN.matcher(word).find()) {
            String escaped = word.replace("\\", "\\\\").replace("'", "\\'");
            return "$'" + UNSEEN.matcher(escaped).replaceAll(unseen -> octal(unseen.group())) + "'";
        }
        // Double quotes keep T-SQL's own quotes readable, and suit Windows too.
        return LIVE_IN_DOUBLE_QUOTES.matcher(word).find() ? "'" + word.replace("'", "'\\''") + "'" : '"' + word + '"';
    }

    /** As a replacement, in which a backslash is doubled. */
    private static String octal(String character) {
        StringBuilder escapes = new StringBuilder();
        for (byte part : character.getBytes(StandardCharsets.UTF_8)) {
            escapes.append(String.format(Locale.ROOT, "\\\\%03o", part & 0xff));
        }
        return escapes.toString();
    }
}
