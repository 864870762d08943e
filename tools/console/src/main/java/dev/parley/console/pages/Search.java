package dev.parley.console.pages;

import dev.parley.console.web.Visit;
import java.util.Locale;
import java.util.stream.Stream;

/** The search box above a list. */
final class Search {
    private Search() {}

    /** Whether any of these names holds the text searched for, in any case. */
    static boolean matches(Visit visit, Stream<String> names) {
        String wanted = visit.text("search").strip().toLowerCase(Locale.ROOT);
        return names.anyMatch(name -> name.toLowerCase(Locale.ROOT).contains(wanted));
    }
}
