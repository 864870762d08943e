package dev.parley.impl.dialogs;

import dev.parley.ConversationState;
import dev.parley.impl.catalog.Lookup;
import dev.parley.impl.queues.Endpoint;
import dev.parley.impl.queues.Identity;
import dev.parley.impl.queues.Ledger;
import dev.parley.impl.queues.Parcel;
import dev.parley.impl.routing.Hop;
import dev.parley.impl.routing.Lines;
import dev.parley.impl.routing.LocalRouter;
import dev.parley.impl.routing.Router;
import java.util.List;

/** Decides by the routes whether a side's messages stay in this instance, leave it, or wait. Changes nothing. */
final class Destinations {
    private final Ledger ledger;
    private final Lines lines;
    private Router router;

    Destinations(Ledger ledger, Lines lines) {
        this.ledger = ledger;
        this.lines = lines;
        router = new Router(ledger.lookup());
    }

    Router router() {
        if (router.lookup() != ledger.lookup()) {
            router = new Router(ledger.lookup());
        }
        return router;
    }

    Admission.Decision decide(Endpoint sender, Parcel parcel) {
        Lookup lookup = ledger.lookup();
        Identity from = sender.identity();
        long now = ledger.alarms().now();
        if (sender.state() == ConversationState.ERROR) {
            return new Admission.Hold(
                    9784, "The dialog has failed, so its messages are not sent. End the conversation.");
        }
        if (!Admission.isEnabled(lookup, from.databaseId())) {
            return new Admission.Hold(
                    9791, "The broker is disabled in the sender's database. Use ALTER DATABASE ... SET ENABLE_BROKER.");
        }
        if (from.farKey() != 0) {
            return Admission.admitLater(lookup, from, sender.far(), parcel, now);
        }
        List<Hop> hops = router().hops(
                        from.databaseId(),
                        from.farService(),
                        from.farBroker(),
                        from.conversationId().hashCode(),
                        now);
        if (from.remote() != null) {
            hops = hops.stream().filter(hop -> hop.address() != null).toList();
            return hops.isEmpty() ? noRoute(from, now) : new Admission.Ship(lines.choose(sender, hops));
        }
        if (now >= from.expiresAt()) {
            // The sender's own expiry waits for its lock, but the target accepts nothing after the lifetime (LIF-1).
            return new Admission.Refuse(BrokerErrors.EXPIRED, BrokerErrors.EXPIRED);
        }
        return hops.isEmpty() ? noRoute(from, now) : decideFirst(sender, hops, parcel, now);
    }

    private Admission.Decision decideFirst(Endpoint sender, List<Hop> hops, Parcel parcel, long now) {
        Hop hop = lines.choose(sender, hops);
        if (hop.address() != null) {
            return new Admission.Ship(hop);
        }
        Identity from = sender.identity();
        LocalRouter.Result route =
                LocalRouter.route(ledger.lookup(), from.databaseId(), from.farService(), hop.broker());
        if (route instanceof LocalRouter.Found target) {
            return Admission.admitFirst(ledger.lookup(), from, target, parcel);
        }
        List<Hop> others = hops.stream().filter(other -> !other.equals(hop)).toList();
        if (!others.isEmpty()) {
            return decideFirst(sender, others, parcel, now);
        }
        if (route instanceof LocalRouter.Delayed delayed) {
            return new Admission.Hold(
                    delayed.number(), delayed.reason() + router().remark(from.databaseId(), from.farService(), now));
        }
        return from.farBroker() == null
                ? new Admission.Hold(
                        9796, "The broker that the route names has no service '" + from.farService() + "'.")
                : new Admission.Refuse(BrokerErrors.noSuchService(from.farService()), BrokerErrors.FAR_SIDE_CLOSED);
    }

    private Admission.Hold noRoute(Identity from, long now) {
        return new Admission.Hold(
                9750,
                "No route of database '" + ledger.lookup().databaseName(from.databaseId()) + "' leads to the service '"
                        + from.farService() + "'"
                        + (from.remote() == null
                                ? ""
                                : " at instance '" + from.remote().peer() + "'")
                        + ". Use CREATE ROUTE" + (from.initiator() ? "." : ": replies need a route too.")
                        + router().remark(from.databaseId(), from.farService(), now));
    }
}
