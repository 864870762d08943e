package dev.parley.impl.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import dev.parley.impl.QuietBroker;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** For tests of one chosen history, with service "shop" at one instance and "billing" at another, routed both ways. */
@ExtendWith(QuietBroker.class)
abstract class OnAFleet {
    static final Dialog DIALOG = Dialog.from("shop").to("billing");

    final Fleet fleet = new Fleet(1);
    final Instance north = fleet.add("north").hosting("shop");
    final Instance south = fleet.add("south").hosting("billing");

    @BeforeEach
    void route() {
        north.routing("billing", south);
        south.routing("shop", north);
    }

    @AfterEach
    void stop() {
        fleet.close();
    }

    /** The initiator of a dialog whose two sides exist, with nothing in either queue. */
    UUID established() {
        UUID handle = north.begin(DIALOG, "hello");
        fleet.flow();
        assertThat(south.receive("billing")).containsExactly("hello");
        return handle;
    }

    /** Moves frames until a message has been stored at the far end, and leaves its receipt undelivered. */
    Fleet.Connection arriveUnanswered(Instance from, Instance to) {
        Fleet.Connection connection = fleet.between(from, to);
        while (true) {
            assertThat(connection.ship()).isTrue();
            boolean carriesMessage = connection.shipments.getLast().getPieces(0).getItemsCount() > 0;
            connection.arrive();
            if (carriesMessage) {
                return connection;
            }
            connection.answer();
        }
    }

    void assertNothingIsLeft() {
        assertThat(north.endpoints()).isEmpty();
        assertThat(south.endpoints()).isEmpty();
        assertThat(north.held()).isEmpty();
        assertThat(south.held()).isEmpty();
    }
}
