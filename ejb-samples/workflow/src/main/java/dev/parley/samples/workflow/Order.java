package dev.parley.samples.workflow;

import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * An order and how far it has come: the workflow's whole state.
 *
 * @param dialogs the handles of the steps that have begun, with the present one last
 */
public record Order(String id, String item, int waitSeconds, Status status, List<UUID> dialogs) {
    private static final Jsonb JSON = JsonbBuilder.create();

    /** The step that is under way, or the outcome. */
    public enum Status {
        PLACED,
        PAYING,
        SHIPPING,
        SHIPPED,
        REFUSED,
        TIMED_OUT
    }

    static Order parse(String json) {
        return JSON.fromJson(json, Order.class);
    }

    String toJson() {
        return JSON.toJson(this);
    }

    boolean awaits(UUID dialog) {
        return !dialogs.isEmpty() && dialogs.get(dialogs.size() - 1).equals(dialog);
    }

    Order at(Status step, UUID dialog) {
        return new Order(
                id,
                item,
                waitSeconds,
                step,
                Stream.concat(dialogs.stream(), Stream.of(dialog)).toList());
    }

    Order endedAs(Status outcome) {
        return new Order(id, item, waitSeconds, outcome, List.of());
    }
}
