package dev.parley.console.pages;

import dev.parley.admin.Administration;
import dev.parley.admin.CatalogViews;
import dev.parley.admin.CatalogViews.RouteInfo;
import dev.parley.admin.CatalogViews.ServiceInfo;
import dev.parley.admin.CatalogViews.SubscriptionInfo;
import dev.parley.console.web.Html;
import dev.parley.console.web.Reply;
import dev.parley.console.web.Visit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Services, each in a row with the contracts that lead to it and with where its messages go. Rows that are searched and
 * paged stay readable with any number of services, which one drawing of them all would not.
 *
 * @param general the routes that name no service, and so apply to every row
 */
public record ServiceMap(Paged<Entry> entries, int total, List<RouteInfo> general) {
    /**
     * A service of this broker, or one that only a route or a subscription names.
     *
     * @param queue its queue, or empty if it lives elsewhere
     */
    public record Entry(
            String database,
            String name,
            List<Contract> contracts,
            List<String> topics,
            Optional<String> queue,
            List<RouteInfo> routes) {
        private Stream<String> words() {
            return Stream.of(
                            Stream.of(database, name),
                            queue.stream(),
                            topics.stream(),
                            contracts.stream().map(Contract::name),
                            routes.stream().flatMap(route -> Stream.of(route.name(), route.address())))
                    .flatMap(Function.identity());
        }
    }

    /** A contract, with who may send each of its message types. */
    public record Contract(String name, Map<String, String> messageTypes) {}

    public static Reply show(Visit visit, Administration admin) {
        CatalogViews catalog = admin.catalog();
        List<RouteInfo> routes = Paged.all(catalog::routes);
        String exact = visit.text("service");
        List<Entry> entries = entries(catalog, routes).stream()
                .filter(entry -> exact.isEmpty() || entry.name().equals(exact))
                .filter(entry -> Search.matches(visit, entry.words()))
                .sorted(Comparator.comparing(Entry::name).thenComparing(Entry::database))
                .toList();
        List<RouteInfo> general =
                routes.stream().filter(route -> route.service().isEmpty()).toList();
        return Html.of("services", new ServiceMap(Paged.of(visit, entries), entries.size(), general));
    }

    private static List<Entry> entries(CatalogViews catalog, List<RouteInfo> routes) {
        List<ServiceInfo> services = Paged.all(catalog::services);
        Map<String, List<String>> topics = Paged.all(catalog::subscriptions).stream()
                .collect(Collectors.groupingBy(
                        SubscriptionInfo::toService, Collectors.mapping(SubscriptionInfo::topic, Collectors.toList())));
        Map<List<String>, Map<String, String>> types = new HashMap<>();
        Paged.all(catalog::contracts)
                .forEach(contract -> types.put(List.of(contract.database(), contract.name()), contract.messageTypes()));
        Map<String, List<RouteInfo>> routesTo = routes.stream()
                .filter(route -> route.service().isPresent())
                .collect(Collectors.groupingBy(route -> route.service().orElseThrow()));
        List<Entry> entries = new ArrayList<>();
        for (ServiceInfo service : services) {
            List<Contract> accepted = service.contracts().stream()
                    .map(name -> new Contract(name, types.getOrDefault(List.of(service.database(), name), Map.of())))
                    .toList();
            entries.add(new Entry(
                    service.database(),
                    service.name(),
                    accepted,
                    topics.getOrDefault(service.name(), List.of()),
                    Optional.of(service.queue()),
                    routesTo.getOrDefault(service.name(), List.of())));
        }
        Set<String> remote = new HashSet<>(routesTo.keySet());
        remote.addAll(topics.keySet());
        services.forEach(service -> remote.remove(service.name()));
        for (String name : remote) {
            entries.add(new Entry(
                    "",
                    name,
                    List.of(),
                    topics.getOrDefault(name, List.of()),
                    Optional.empty(),
                    routesTo.getOrDefault(name, List.of())));
        }
        return entries;
    }
}
