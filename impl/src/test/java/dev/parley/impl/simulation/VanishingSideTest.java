package dev.parley.impl.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A side that goes without the usual end neither causes a repeat nor strands anything. */
class VanishingSideTest extends OnAFleet {

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theFirstMessageOfAnInitiatorThatWasCleanedUpArrivesOnce(boolean replies) {
        UUID handle = north.begin(DIALOG, "once");
        arriveUnanswered(north, south).cut();
        Fleet.Connection slow = fleet.between(north, south);
        assertThat(slow.ship()).isTrue();
        north.commit(work -> work.endWithCleanup(handle));
        assertThat(south.receive("billing")).containsExactly("once");
        if (replies) {
            south.send(south.onlyHandle(), "reply");
        }
        south.end(south.onlyHandle());

        Fleet.Connection back = fleet.between(south, north);
        assertThat(back.ship() && back.arrive() && back.answer()).isTrue();
        fleet.settle();

        assertThat(south.receive("billing")).isEmpty();
        assertNothingIsLeft();
    }

    @Test
    void aDroppedServiceDoesNotWaitToEndADialogThatNeverOpened() {
        established();
        south.sql("ALTER QUEUE billing WITH STATUS = OFF");
        UUID unopened = north.begin(DIALOG, "a");
        Fleet.Connection connection = arriveUnanswered(north, south);

        north.sql("DROP SERVICE shop");
        connection.answer();
        fleet.settle();

        assertThat(north.broker().views().endpoint(unopened)).isEmpty();
        assertThat(north.dead()).isEmpty();
    }

    @Test
    void aSubscriberInAnotherInstanceHearsThatItsNotificationHasFailed() {
        south.hosting("ops")
                .sql(
                        "ALTER SERVICE ops (ADD CONTRACT [http://schemas.microsoft.com/SQL/Notifications/PostEventNotification])");
        north.routing("ops", south)
                .sql(
                        "CREATE EVENT NOTIFICATION n ON QUEUE shop FOR QUEUE_ACTIVATION TO SERVICE 'ops', '%s'",
                        south.brokerId());
        north.begin(Dialog.from("shop").to("shop"), "work");
        fleet.settle();
        assertThat(south.take("ops")).hasSize(1);

        north.sql("ALTER DATABASE parley SET ERROR_BROKER_CONVERSATIONS");
        fleet.flow();

        assertThat(south.receive("ops")).containsExactly("Error -9720");
        assertThat(north.held()).isEmpty();
    }
}
