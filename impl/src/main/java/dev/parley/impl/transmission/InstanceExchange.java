package dev.parley.impl.transmission;

import dev.parley.impl.broker.Exchange;
import dev.parley.impl.broker.shipping.Greeting;
import dev.parley.impl.routing.Line;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One engine's connections to and from other instances. */
public final class InstanceExchange implements Exchange {
    private final Parts parts;
    private final Fences fences;

    public InstanceExchange(Parts parts) {
        this.parts = parts;
        fences = new Fences(parts.ledger().journal());
    }

    @Override
    public @Nullable OutboundLine nextLine(Duration wait) {
        return parts.lock()
                .call(() -> Optional.ofNullable(parts.lines().awaitUnserved(wait.toNanos())))
                .map(ServedLine::new)
                .orElse(null);
    }

    @Override
    public Inbound accept(String identity, Greeting greeting) {
        Receiving receiving =
                new Receiving(parts, fences, Fences.Peer.of(identity, greeting), greeting.getConnection());
        parts.lock().run(() -> fences.add(receiving));
        return receiving;
    }

    private final class ServedLine implements OutboundLine {
        private final Line line;

        ServedLine(Line line) {
            this.line = line;
        }

        @Override
        public String host() {
            return line.address.host();
        }

        @Override
        public int port() {
            return line.address.port();
        }

        @Override
        public @Nullable Outbound open() {
            // Durably, so that the connection's number is never used again.
            return parts.ledger()
                    .journal()
                    .durably(() -> {
                        if (line.legs().isEmpty()) {
                            parts.lines().retire(line);
                            return Optional.<Outbound>empty();
                        }
                        return parts.lines().giveWay(line)
                                ? Optional.<Outbound>empty()
                                : Optional.<Outbound>of(new Sending(parts, fences, line));
                    })
                    .orElse(null);
        }
    }
}
