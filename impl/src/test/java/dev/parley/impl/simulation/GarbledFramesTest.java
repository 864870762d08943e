package dev.parley.impl.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.ConversationState;
import dev.parley.Dialog;
import dev.parley.ErrorNumbers;
import dev.parley.Send;
import dev.parley.admin.DialogEndpoint;
import dev.parley.impl.QuietBroker;
import dev.parley.impl.broker.shipping.Answer;
import dev.parley.impl.broker.shipping.Piece;
import dev.parley.impl.broker.shipping.Receipt;
import dev.parley.impl.broker.shipping.Shipment;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Whatever a peer says in well-formed frames, the engine goes on, and its store can be loaded and looked at. */
@ExtendWith(QuietBroker.class)
class GarbledFramesTest {

    private static final int SEEDS = Integer.getInteger("parley.simulation.seeds", 60);
    private static final Dialog DIALOG = Dialog.from("shop").to("billing");
    private static final List<Long> NUMBERS =
            List.of(0L, 1L, 2L, 3L, -1L, Machine.START, Machine.START + 2_000, Long.MAX_VALUE, Long.MIN_VALUE);

    private Random random;

    @Test
    void noFrameStopsTheEngine() {
        for (int seed = 0; seed < SEEDS; seed++) {
            random = new Random(seed);
            try (Fleet fleet = new Fleet(seed)) {
                run(fleet);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + " failed", e);
            }
        }
    }

    private void run(Fleet fleet) {
        Instance north = fleet.add("north").hosting("shop");
        Instance south = fleet.add("south").hosting("billing").routing("shop", north);
        List<Instance> both = List.of(north.routing("billing", south), south);
        for (int step = 0; step < 150; step++) {
            act(fleet, north, pick(both));
            fleet.dial();
            fleet.connections.stream()
                    .filter(connection -> !connection.abandoned)
                    .forEach(this::move);
        }
        for (Instance at : both) {
            assertThat(at.machine.isRunning()).isTrue();
            fleet.crash(at);
            at.sql("SELECT * FROM sys.conversation_endpoints; SELECT * FROM sys.transmission_queue");
        }
        fleet.settle();
    }

    private void act(Fleet fleet, Instance north, Instance at) {
        String service = at == north ? "shop" : "billing";
        List<DialogEndpoint> open = at.endpoints().stream()
                .filter(side -> side.state() != ConversationState.DISCONNECTED_OUTBOUND)
                .toList();
        DialogEndpoint side = open.isEmpty() ? null : pick(open);
        int roll = random.nextInt(20);
        try {
            if (roll < 3 || side == null) {
                north.begin(DIALOG, "a", "b");
            } else if (roll < 6) {
                north.commit(work -> work.sendOneWay(null, DIALOG, Send.of(Dialog.DEFAULT, "c")));
            } else if (roll < 12) {
                at.send(side.handle(), "d");
            } else if (roll < 14) {
                at.end(side.handle());
            } else if (roll < 16) {
                at.take(service);
            } else if (roll < 17) {
                at.commit(work -> work.endWithCleanup(side.handle()));
            } else {
                fleet.advance(Duration.ofSeconds(1));
            }
        } catch (BrokerException e) {
            assertIsRefusal(e);
        }
    }

    private void move(Fleet.Connection connection) {
        try {
            if (connection.ship()) {
                Shipment.Builder shipment = connection.shipments.remove().toBuilder();
                shipment.getPiecesBuilderList().forEach(this::garble);
                connection.receipts.add(connection.inbound.take(shipment.build()));
            }
            if (!connection.receipts.isEmpty() && random.nextInt(3) > 0) {
                Receipt.Builder receipt = connection.receipts.remove().toBuilder();
                receipt.getAnswersBuilderList().forEach(this::garble);
                connection.outbound.answered(receipt.build());
            }
        } catch (BrokerException e) {
            assertIsRefusal(e);
            connection.cut();
        }
    }

    private void garble(Piece.Builder piece) {
        while (random.nextInt(4) == 0) {
            switch (random.nextInt(11)) {
                case 0 -> piece.setSequence(pick(NUMBERS));
                case 1 -> piece.setExpiresAt(pick(NUMBERS));
                case 2 -> piece.getPositionBuilder().setReceived(pick(NUMBERS));
                case 3 -> piece.setFromInitiator(!piece.getFromInitiator());
                case 4 -> piece.setOneWay(!piece.getOneWay());
                case 5 ->
                    piece.clearItems()
                            .getEndBuilder()
                            .setErrorCode(pick(NUMBERS).intValue());
                case 6 -> piece.clearEnd().addItemsBuilder().setType(Dialog.DEFAULT);
                case 7 -> piece.clearToBroker();
                case 8 -> piece.setFromBroker(piece.getToBroker());
                case 9 -> piece.setContract("unknown");
                default -> piece.setFromService(piece.getToService());
            }
        }
    }

    private void garble(Answer.Builder answer) {
        while (random.nextInt(4) == 0) {
            switch (random.nextInt(6)) {
                case 0 -> answer.getPositionBuilder().setReceived(pick(NUMBERS));
                case 1 -> answer.clearPosition();
                case 2 -> answer.clearBroker();
                case 3 ->
                    answer.setKind(Answer.Kind.REFUSED)
                            .setErrorCode(pick(List.of(0, 1, -8489, -ErrorNumbers.BODY_TOO_LARGE)));
                default -> answer.setKindValue(random.nextInt(10));
            }
        }
    }

    private static void assertIsRefusal(BrokerException e) {
        if (e.number() == ErrorNumbers.UNAVAILABLE) {
            throw e;
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
