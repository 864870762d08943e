package dev.parley.admin;

import java.time.Duration;

/** The range of a filter's age. */
final class Ages {
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private Ages() {}

    static void check(Duration age) {
        if (age.isNegative() || age.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("An age is from zero to 100 years, not " + age);
        }
    }
}
