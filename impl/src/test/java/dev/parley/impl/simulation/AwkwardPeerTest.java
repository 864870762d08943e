package dev.parley.impl.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.impl.broker.shipping.Answer;
import dev.parley.impl.broker.shipping.Position;
import dev.parley.impl.broker.shipping.Receipt;
import dev.parley.impl.broker.shipping.Shipment;
import java.time.Duration;
import java.util.Collections;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Frames that are well formed, and that no sound instance would send. */
class AwkwardPeerTest extends OnAFleet {

    @Test
    void aDialogKeepsItsContract() {
        south.sql("CREATE MESSAGE TYPE refund; CREATE CONTRACT staff (refund SENT BY ANY)");
        north.send(established(), "a");
        Fleet.Connection connection = fleet.between(north, south);
        connection.ship();
        Shipment.Builder other = connection.shipments.remove().toBuilder();
        other.getPiecesBuilder(0).setContract("staff").getItemsBuilder(0).setType("refund");

        connection.inbound.take(other.build());

        assertThat(south.receive("billing")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(
            value = Answer.Kind.class,
            names = {"ACCEPTED", "FINISHED"})
    void answersThatLeadNowhereAreAskedForLessAndLessOften(Answer.Kind kind) {
        UUID handle = established();
        north.send(handle, "a");
        Fleet.Connection connection = fleet.between(north, south);

        int shipments = 0;
        for (int step = 0; step < 200; step++) {
            if (connection.ship()) {
                shipments++;
                answerAll(connection, Answer.newBuilder().setKind(kind));
            }
            fleet.advance(Duration.ofMillis(10));
        }

        assertThat(shipments).isBetween(4, 20);
        assertThat(north.status(handle)).contains("does not take it");
        fleet.settle();
        assertThat(south.receive("billing")).containsExactly("a");
    }

    @Test
    void theAnswerToAQuestionConfirmsNothing() {
        north.begin(DIALOG, "a");
        Fleet.Connection connection = fleet.between(north, south);
        connection.ship();

        answerAll(
                connection,
                Answer.newBuilder()
                        .setPosition(Position.newBuilder().setReceived(1).setStamp(Machine.START)));

        assertThat(north.held()).containsExactly("a");
    }

    private static void answerAll(Fleet.Connection connection, Answer.Builder answer) {
        connection.outbound.answered(Receipt.newBuilder()
                .addAllAnswers(Collections.nCopies(connection.shipments.remove().getPiecesCount(), answer.build()))
                .build());
    }
}
