package dev.parley.impl.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.MessageKind;
import dev.parley.admin.DeadLetter;
import dev.parley.impl.broker.shipping.Answer;
import dev.parley.impl.broker.shipping.Piece;
import dev.parley.impl.broker.shipping.Shipment;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What one instance may do to another's services and dialogs. */
class PeerRightsTest extends OnAFleet {
    @Test
    void sendingNeedsAGrant() {
        south.sql("REVOKE SEND ON SERVICE::billing FROM public");
        north.begin(DIALOG, "refused");
        fleet.flow();
        assertThat(north.receive("shop")).containsExactly("Error -8494");
        assertThat(north.dead()).containsExactly("refused");

        south.sql("GRANT SEND ON SERVICE::billing TO North");
        north.begin(DIALOG, "granted");
        fleet.flow();
        assertThat(south.receive("billing")).containsExactly("granted");
    }

    @Test
    void aBindingKeepsMessagesFromAnotherIdentity() {
        north.sql("CREATE REMOTE SERVICE BINDING b TO SERVICE 'billing' WITH USER = Accounts");
        UUID handle = north.begin(DIALOG, "a");
        fleet.settle();
        assertThat(north.status(handle)).contains("is 'south'", "binding asks for 'accounts'");
        assertThat(south.endpoints()).isEmpty();

        south.identity = "accounts";
        fleet.connections.forEach(Fleet.Connection::cut);
        fleet.flow();
        assertThat(south.receive("billing")).containsExactly("a");
    }

    @Test
    void aBindingKeepsAnotherIdentityFromSpeakingForTheService() {
        south.sql("CREATE REMOTE SERVICE BINDING b TO SERVICE 'shop' WITH USER = east");
        north.begin(DIALOG, "a");
        fleet.flow();
        assertThat(north.receive("shop")).containsExactly("Error -8494");
    }

    @Test
    void anotherIdentityNeitherGetsNorTouchesADialog() {
        UUID handle = established();
        UUID target = south.onlyHandle();
        north.send(handle, "a");
        Fleet.Connection connection = fleet.between(north, south);
        connection.ship();
        Shipment copy = connection.shipments.element();
        Shipment.Builder ending = copy.toBuilder();
        ending.getPiecesBuilder(0).clearItems().setEnd(Piece.End.getDefaultInstance());
        try (var other = south.broker().exchange().accept("east", connection.outbound.greeting())) {
            assertThat(other.take(copy).getAnswers(0).getKind()).isEqualTo(Answer.Kind.UNKNOWN);
            assertThat(other.take(ending.build()).getAnswers(0).getKind()).isEqualTo(Answer.Kind.UNKNOWN);
        }
        assertThat(south.receive("billing")).isEmpty();

        north.identity = "east";
        south.send(target, "secret");
        fleet.between(south, north).ship();
        assertThat(fleet.between(south, north).shipments).isEmpty();
        assertThat(south.status(target)).contains("is 'east'", "the dialog is with 'north'");
    }

    @ParameterizedTest
    @ValueSource(strings = {MessageKind.TIMER_TYPE, MessageKind.ERROR_TYPE, MessageKind.END_DIALOG_TYPE, ""})
    void aPeerCannotSendTheBrokersOwnTypesAsMessages(String type) {
        north.send(established(), "a");
        Fleet.Connection connection = fleet.between(north, south);
        connection.ship();
        Shipment.Builder forged = connection.shipments.element().toBuilder();
        forged.getPiecesBuilder(0).getItemsBuilder(0).setType(type);
        assertThatThrownBy(() -> connection.inbound.take(forged.build()))
                .hasMessageContaining("type that cannot be sent");
        fleet.flow();
        assertThat(south.receive("billing")).containsExactly("a");
    }

    @Test
    void anUnknownCharsetFailsOnlyItsDialog() {
        north.send(established(), "a");
        Fleet.Connection connection = fleet.between(north, south);
        connection.ship();
        Shipment.Builder odd = connection.shipments.remove().toBuilder();
        odd.getPiecesBuilder(0).getItemsBuilder(0).setCharset("no such charset");
        connection.shipments.add(odd.build());
        fleet.flow();
        assertThat(north.deadLetters())
                .singleElement()
                .extracting(DeadLetter::reason)
                .asString()
                .contains("charset");
        north.begin(DIALOG, "next");
        fleet.flow();
        assertThat(south.receive("billing")).contains("next");
    }
}
