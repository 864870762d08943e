package dev.parley.cli;

import dev.parley.admin.Administration;
import dev.parley.admin.Controls;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Pausing and resuming, which take the same arguments. */
abstract class SwitchCommand extends OperatorCommand {
    @Parameters(
            paramLabel = "QUEUE",
            arity = "0..1",
            description = "This queue's listeners. Messages still arrive, and RECEIVE still works.")
    @Nullable
    String listeners;

    @Option(
            names = "--queue",
            paramLabel = "NAME",
            description = "The whole queue: messages for it wait at their senders, and RECEIVE is refused.")
    @Nullable
    String queue;

    @Option(
            names = "--database",
            paramLabel = "NAME",
            description = "A whole database: nothing leaves it or arrives in it.")
    @Nullable
    String database;

    /** @param stillPaused the queue's switches that are off afterwards */
    record Result(Controls.Switch what, String name, boolean changed, List<Controls.Switch> stillPaused) {}

    @Command(
            description =
                    "Pauses a queue's listeners, a queue or a database, until 'resume'. Deployments do not undo it.")
    static final class Pause extends SwitchCommand {
        @Override
        int run(Administration broker) {
            Result result = new Result(what(), name(), broker.controls().pause(what(), name()), List.of());
            return show(
                    result,
                    screen -> screen.line((result.changed() ? "Paused " : "Already paused: ") + subject() + "."));
        }
    }

    @Command(description = "Ends a pause. Messages that waited go on in order.")
    static final class Resume extends SwitchCommand {
        @Override
        int run(Administration broker) {
            boolean changed = broker.controls().resume(what(), name());
            Result result = new Result(
                    what(), name(), changed, what() == Controls.Switch.DATABASE ? List.of() : switchesOff(broker));
            return show(result, screen -> {
                screen.line((changed ? "Resumed " : "Was not paused: ") + subject() + ".");
                result.stillPaused()
                        .forEach(other -> screen.line(
                                switch (other) {
                                    case ACTIVATION -> "Its listeners are still paused: use 'parley resume QUEUE'.";
                                    case QUEUE ->
                                        "The queue itself is still disabled: use 'parley resume --queue NAME'.";
                                    case DATABASE ->
                                        "Its database is still disabled: use 'parley resume --database NAME'.";
                                }));
            });
        }

        private List<Controls.Switch> switchesOff(Administration broker) {
            int id = broker.views().queue(name()).queueId();
            return broker.monitoring().status().queues().stream()
                    .filter(status -> status.monitor().queueId() == id)
                    .flatMap(status -> status.paused().stream())
                    .toList();
        }
    }

    @Override
    public Integer call() {
        require(names().count() == 1, "Give one of QUEUE, --queue and --database.");
        return super.call();
    }

    final Controls.Switch what() {
        return database != null
                ? Controls.Switch.DATABASE
                : queue != null ? Controls.Switch.QUEUE : Controls.Switch.ACTIVATION;
    }

    final String name() {
        return names().findFirst().orElseThrow();
    }

    final String subject() {
        return switch (what()) {
                    case ACTIVATION -> "the listeners of queue ";
                    case QUEUE -> "queue ";
                    case DATABASE -> "database ";
                }
                + name();
    }

    private Stream<String> names() {
        return Stream.of(listeners, queue, database).filter(Objects::nonNull);
    }
}
