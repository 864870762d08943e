package dev.parley.impl.store.postgres;

import com.google.protobuf.ByteString;
import java.util.UUID;

/**
 * What one run of a node publishes to the others.
 *
 * @param id drawn at each start
 * @param name stays the same across restarts
 * @param host where the others reach it
 * @param port the port there
 * @param certificate the encoded certificate that it shows them
 * @param tool whether it is a command, which holds the lease only while no server wants it
 */
public record Member(UUID id, String name, String host, int port, ByteString certificate, boolean tool) {
    public String address() {
        return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
    }
}
