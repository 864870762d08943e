package dev.parley.impl.simulation;

import dev.parley.admin.DialogEndpoint;
import dev.parley.admin.QueuedMessage;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** Gives the broker's ids the model's names, as they come to light. */
final class Names {
    private final Map<UUID, String> names = new HashMap<>();
    private final Map<String, UUID> ids = new HashMap<>();

    private int dialogs;

    /** The name for the next dialog that comes to light. */
    String expectDialog() {
        return Integer.toString(++dialogs);
    }

    String dialog(UUID conversationId) {
        return names.computeIfAbsent(conversationId, id -> Integer.toString(dialogs));
    }

    void learn(DialogEndpoint endpoint) {
        if (endpoint.system() || isOneWay(endpoint.handle())) {
            return;
        }
        String side = dialog(endpoint.conversationId()) + (endpoint.initiator() ? "i" : "t");
        bind(side, endpoint.handle());
        bind(Side.groupBornWith(side), endpoint.group());
    }

    void learn(QueuedMessage message) {
        if (isOneWay(message.handle()) && message.sequenceNumber() == 0) {
            bind(Mail.inboxOf(message.headers().get(Lines.HEADER), message.service()), message.handle());
        }
    }

    static boolean isOneWay(UUID id) {
        return id.version() == 8;
    }

    void bind(String name, UUID id) {
        if (names.putIfAbsent(id, name) == null) {
            UUID earlier = ids.put(name, id);
            Invariant.NOTHING_REPEATS.check(earlier == null, () -> name + " was created twice");
        }
    }

    boolean knows(String name) {
        return ids.containsKey(name);
    }

    boolean knows(UUID id) {
        return names.containsKey(id);
    }

    String of(UUID id) {
        return names.getOrDefault(id, "unknown");
    }

    UUID id(String name) {
        return Objects.requireNonNull(ids.get(name), name);
    }
}
