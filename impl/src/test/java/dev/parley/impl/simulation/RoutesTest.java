package dev.parley.impl.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import dev.parley.admin.QueuedMessage;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which instance gets a dialog (RTE-1 to RTE-11). */
class RoutesTest extends OnAFleet {
    @Test
    void aNamedRouteBeatsALocalService() {
        north.hosting("billing").begin(DIALOG, "a");
        fleet.flow();
        assertThat(north.receive("billing")).isEmpty();
        assertThat(south.receive("billing")).containsExactly("a");
    }

    @Test
    void aRouteForAnyServiceYieldsToALocalOne() {
        north.sql("DROP ROUTE [billing at south]; CREATE ROUTE anywhere WITH ADDRESS = 'TCP://south:4022'")
                .hosting("stock");
        north.begin(DIALOG, "far");
        north.begin(Dialog.from("shop").to("stock"), "near");
        fleet.flow();
        assertThat(north.receive("stock")).containsExactly("near");
        assertThat(south.receive("billing")).containsExactly("far");
    }

    @Test
    void withNoRouteAMessageWaitsForOne() {
        north.sql("DROP ROUTE [billing at south]; DROP ROUTE AutoCreatedLocal");
        UUID handle = north.begin(DIALOG, "a");
        assertThat(north.status(handle)).contains("CREATE ROUTE", "(9750)");
        north.routing("billing", south);
        fleet.flow();
        assertThat(south.receive("billing")).containsExactly("a");
    }

    @Test
    void aDialogWithABrokerIdNeedsNoRouteToALocalService() {
        north.sql("DROP ROUTE AutoCreatedLocal").hosting("stock");
        north.begin(Dialog.from("shop").to("stock").atBroker(north.brokerId()), "a");
        assertThat(north.receive("stock")).containsExactly("a");
    }

    @Test
    void aRouteMayLeadBackToItsOwnInstance() {
        north.hosting("stock").routing("stock", north).routing("shop", north);
        UUID handle = north.begin(Dialog.from("shop").to("stock"), "a");
        fleet.flow();
        QueuedMessage request = north.take("stock").get(0);
        north.send(request.handle(), "reply");
        north.end(request.handle());
        fleet.flow();

        assertThat(north.receive("shop")).containsExactly("reply", "EndDialog");
        north.end(handle);
        assertNothingIsLeft();
    }

    @Test
    void eachDatabaseGoesByItsOwnRoutes() {
        south.sql("""
                CREATE DATABASE other
                GO
                USE other
                CREATE QUEUE stock; CREATE SERVICE stock ON QUEUE stock ([DEFAULT]); GRANT SEND ON SERVICE::stock TO public""");
        UUID handle = north.routing("stock", south).begin(Dialog.from("shop").to("stock"), "a");
        fleet.flow();
        UUID target = south.take("stock").get(0).handle();
        south.end(target);
        fleet.settle();
        assertThat(north.receive("shop")).isEmpty();

        south.sql("USE other; CREATE ROUTE back WITH SERVICE_NAME = 'shop', ADDRESS = 'TCP://north:4022'");
        fleet.flow();

        assertThat(north.receive("shop")).containsExactly("EndDialog");
        north.end(handle);
        assertNothingIsLeft();
    }

    @Test
    void aReplyNeedsARouteBack() {
        south.sql("DROP ROUTE [shop at north]");
        established();
        south.send(south.onlyHandle(), "reply");
        assertThat(south.status(south.onlyHandle())).contains("replies need a route", "'north'");
        south.routing("shop", north);
        fleet.flow();
        assertThat(north.receive("shop")).containsExactly("reply");
    }

    @Test
    void transportReadsTheAddressFromTheName() {
        south.hosting("TCP://South:4022/Stock");
        north.sql("CREATE ROUTE byName WITH ADDRESS = 'TRANSPORT'");
        north.begin(Dialog.from("shop").to("TCP://South:4022/Stock"), "a");
        fleet.flow();
        assertThat(south.receive("[TCP://South:4022/Stock]")).containsExactly("a");
    }

    @Test
    void anExpiredRouteIsPassedOverUntilItIsRevived() {
        north.sql("ALTER ROUTE [billing at south] WITH LIFETIME = 60");
        north.machine.now = System.currentTimeMillis() + 120_000;
        UUID handle = north.begin(DIALOG, "a");
        fleet.flow();
        assertThat(north.status(handle)).contains("'billing at south' has expired");
        north.sql("ALTER ROUTE [billing at south] WITH LIFETIME = 86400");
        fleet.flow();
        assertThat(south.receive("billing")).containsExactly("a");
    }

    @Test
    void whenARouteExpiresItsWaitingDialogsTakeTheNext() {
        south.reachable = false;
        north.machine.now = System.currentTimeMillis();
        north.sql("ALTER ROUTE [billing at south] WITH LIFETIME = 600")
                .hosting("billing")
                .begin(DIALOG, "a");
        fleet.flow();
        assertThat(north.held()).containsExactly("a");
        fleet.advance(Duration.ofHours(1));
        assertThat(north.receive("billing")).containsExactly("a");
    }

    @Test
    void aDeadRouteHoldsWithAReasonDelaysNoOtherAndDrainsInOrder() {
        Instance east = fleet.add("east").hosting("stock");
        north.routing("stock", east);
        south.reachable = false;
        UUID handle = north.begin(DIALOG, "a", "b");
        north.begin(Dialog.from("shop").to("stock"), "other");
        fleet.settle();
        north.send(handle, "c");
        assertThat(north.status(handle)).contains("TCP://south:4022", "Connection refused", "(9753)");
        assertThat(east.receive("stock")).containsExactly("other");
        south.reachable = true;
        fleet.flow();
        assertThat(south.receive("billing")).containsExactly("a", "b", "c");
        assertThat(north.status(handle)).isEmpty();
    }

    @Test
    void aServiceThatThePeerLacksIsWaitedFor() {
        north.routing("stock", south);
        UUID handle = north.begin(Dialog.from("shop").to("stock"), "a");
        fleet.settle();
        assertThat(north.status(handle)).contains("no service 'stock'");
        south.hosting("stock");
        fleet.settle();
        assertThat(south.receive("stock")).containsExactly("a");
    }

    @Test
    void aNamedBrokerThatLacksTheServiceFailsTheDialog() {
        north.routing("stock", south).begin(Dialog.from("shop").to("stock").atBroker(south.brokerId()), "a");
        fleet.flow();
        assertThat(north.receive("shop")).containsExactly("Error -8490");
        assertThat(north.dead()).containsExactly("a");
    }

    @Test
    void theInstancesOwnRoutesGovernWhatComesIn() {
        south.sql("USE msdb; CREATE ROUTE onwards WITH SERVICE_NAME = 'billing', ADDRESS = 'TCP://east:4022'");
        UUID handle = north.begin(DIALOG, "a");
        fleet.settle();
        assertThat(north.status(handle)).contains("msdb", "forwards nothing");
        assertThat(south.endpoints()).isEmpty();
    }

    @Test
    void dialogsSpreadOverCopiesAndEachStaysWithItsOwn() {
        Instance east = twoCopies();
        List<UUID> handles = IntStream.range(0, 100)
                .mapToObj(i -> north.begin(DIALOG, "first"))
                .toList();
        fleet.flow();
        handles.forEach(handle -> north.send(handle, "second"));
        fleet.flow();
        assertThat(south.endpoints().size()).isBetween(30, 70);
        assertThat(south.receive("billing")).hasSize(2 * south.endpoints().size());
        assertThat(east.receive("billing")).hasSize(200 - 2 * south.endpoints().size());
    }

    @Test
    void newDialogsAvoidACopyThatIsDownOrRefuses() {
        Instance east = twoCopies();
        east.reachable = false;
        IntStream.range(0, 20).forEach(i -> north.begin(DIALOG, "a"));
        fleet.flow();
        assertThat(south.receive("billing")).hasSize(20);

        east.reachable = true;
        south.sql("ALTER QUEUE billing WITH STATUS = OFF");
        IntStream.range(0, 20).forEach(i -> north.begin(DIALOG, "a"));
        fleet.settle();
        assertThat(east.receive("billing")).hasSize(20);
    }

    @Test
    void afterALostFirstAcknowledgementOnlyOneCopyGetsTheDialog() {
        Instance east = twoCopies();
        north.begin(DIALOG, "once");
        fleet.dial();
        Instance chosen = fleet.connections.get(0).to;
        Instance other = chosen == south ? east : south;
        arriveUnanswered(north, chosen).cut();
        chosen.reachable = false;
        fleet.crash(north);
        fleet.settle();
        assertThat(other.endpoints()).isEmpty();

        chosen.reachable = true;
        fleet.settle();
        assertThat(chosen.receive("billing")).containsExactly("once");
        assertThat(other.endpoints()).isEmpty();
        assertThat(north.held()).isEmpty();
    }

    @Test
    void aRouteThatIsPointedElsewhereDoesNotRepeatAnUnconfirmedDialogThere() {
        Instance east = fleet.add("east").hosting("billing");
        east.identity = "south";
        UUID handle = north.begin(DIALOG, "once");
        arriveUnanswered(north, south).cut();
        north.sql("ALTER ROUTE [billing at south] WITH ADDRESS = 'TCP://east:4022'");
        fleet.settle();
        assertThat(east.endpoints()).isEmpty();
        assertThat(north.status(handle)).contains("no broker with the id " + south.brokerId());
    }

    @Test
    void aDialogThatNeverLeftFollowsItsPeersNewBrokerId() {
        established();
        south.sql("ALTER DATABASE parley SET NEW_BROKER");
        north.begin(DIALOG, "a");
        fleet.settle();
        assertThat(south.receive("billing")).containsExactly("a");
    }

    @Test
    void aMirrorIsUsedWhenThePrincipalIsDownOrDoesNotHaveTheBroker() {
        Instance standby = fleet.add("standby");
        standby.identity = "south";
        north.sql(
                "DROP ROUTE [billing at south]; CREATE ROUTE mirrored WITH SERVICE_NAME = 'billing', BROKER_INSTANCE = '%s', ADDRESS = 'TCP://standby:4022', MIRROR_ADDRESS = 'TCP://south:4022'",
                south.brokerId());
        UUID handle = north.begin(DIALOG, "a");
        fleet.settle();
        standby.reachable = false;
        fleet.connections.forEach(Fleet.Connection::cut);
        north.send(handle, "b");
        fleet.flow();
        assertThat(south.receive("billing")).containsExactly("a", "b");
    }

    private Instance twoCopies() {
        Instance east = fleet.add("east").hosting("billing").routing("shop", north);
        north.sql("DROP ROUTE [billing at south]")
                .routingToCopy("billing", south)
                .routingToCopy("billing", east);
        return east;
    }
}
