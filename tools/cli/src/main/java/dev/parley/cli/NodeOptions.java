package dev.parley.cli;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that make a server a node of a cluster. */
public final class NodeOptions {

    @Mixin
    PostgresOptions postgres = new PostgresOptions();

    @Option(
            names = "--node-name",
            paramLabel = "NAME",
            description = "With --store: unique in the cluster, and the same at each start.")
    @Nullable
    String name;

    @Option(
            names = "--node-address",
            paramLabel = "HOST[:PORT]",
            description =
                    "With --store: where the other nodes reach this one. Default: the address that reaches PostgreSQL.")
    @Nullable
    String address;

    /** Picocli fills in the options. */
    public NodeOptions() {}

    /** The adapter properties that say the same. */
    public Map<String, String> asProperties() {
        Map<String, String> properties = postgres.asProperties();
        Optional.ofNullable(name).ifPresent(value -> properties.put("nodeName", value));
        Optional.ofNullable(address).ifPresent(value -> properties.put("nodeAddress", value));
        return properties;
    }
}
