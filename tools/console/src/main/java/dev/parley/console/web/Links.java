package dev.parley.console.web;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/** Addresses of the pages, relative to one another. */
public final class Links {
    private Links() {}

    /** A path with a query, which leaves out the empty values. */
    public static String to(String path, Map<String, ?> parameters) {
        String query = new TreeMap<>(parameters)
                .entrySet().stream()
                        .filter(parameter -> !parameter.getValue().toString().isEmpty())
                        .map(parameter -> encode(parameter.getKey()) + "=" + encode(parameter.getValue()))
                        .collect(Collectors.joining("&"));
        return query.isEmpty() ? path : path + "?" + query;
    }

    /** The page of a queue, which is named {@code schema.name}. */
    public static String queue(String database, String queue) {
        return queue(database + "." + queue);
    }

    /** The page of a queue, by its three-part name. */
    public static String queue(String name) {
        return to("queue", Map.of("name", name));
    }

    public static String service(String name) {
        return to("services", Map.of("service", name));
    }

    public static String conversation(UUID id) {
        return to("conversation", Map.of("id", id));
    }

    private static String encode(Object text) {
        return URLEncoder.encode(text.toString(), StandardCharsets.UTF_8);
    }
}
