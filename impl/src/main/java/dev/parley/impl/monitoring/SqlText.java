package dev.parley.impl.monitoring;

import dev.parley.impl.catalog.Database;
import dev.parley.impl.catalog.Lookup;
import dev.parley.impl.catalog.Queue;
import dev.parley.impl.catalog.SchemaName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** Writes names into T-SQL so that they stay names, and T-SQL into a command. */
public final class SqlText {
    private SqlText() {}

    public static String queue(Lookup lookup, Queue queue) {
        return name(lookup.databaseName(queue.databaseId())) + "." + name(queue.schemaName());
    }

    static String name(SchemaName name) {
        return name(name.schema()) + "." + name(name.name());
    }

    static String name(String name) {
        return "[" + name.replace("]", "]]") + "]";
    }

    static String names(Collection<String> names) {
        return names.stream().map(SqlText::name).collect(Collectors.joining(", "));
    }

    static String literal(String text) {
        return "N'" + text.replace("'", "''") + "'";
    }

    /** The arguments that run statements in a database. */
    static List<String> command(String database, String statements) {
        String script = (database.equals(Database.DEFAULT_NAME) ? "" : "USE " + name(database) + "; ") + statements;
        // Scripts are read by line, and $(name) is replaced even inside a name. A variable's value is left as it is.
        List<String> arguments = new ArrayList<>(
                List.of("sql", "-Q", script.replace("$(", "$(dollar)(").replace("\r", "$(cr)")));
        if (script.contains("$(")) {
            arguments.addAll(List.of("-v", "dollar=$"));
        }
        if (script.contains("\r")) {
            arguments.addAll(List.of("-v", "cr=\r"));
        }
        return List.copyOf(arguments);
    }
}
