package dev.parley.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.file.PathUtils;

/**
 * Runs the shop and the warehouse on two servers, and stops the warehouse in the middle of the orders. It exits with 0
 * only if every order was shipped and confirmed exactly once. Its system property is {@code demo.orders}.
 */
public final class TwoServers {
    private static final String ENDPOINTS = "endpoints";
    private static final List<String> LEFTOVERS =
            List.of(ENDPOINTS, "queue_depth", "transmission_messages", "dead_letters", "in_doubt_transactions");
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration LOOK_PAUSE = Duration.ofMillis(500);

    private final Site shop;
    private final Site warehouse;
    private final Set<String> accepted = new HashSet<>();

    private TwoServers(Site shop, Site warehouse) {
        this.shop = shop;
        this.warehouse = warehouse;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        int orders = Integer.parseInt(System.getProperty("demo.orders", "1000"));
        if (orders < 3) {
            throw new IllegalArgumentException("demo.orders must be at least 3: before, during and after the stop");
        }
        Path run = Files.createTempDirectory(Build.HOME.resolve("ejb-samples/demo/target"), "run");
        System.out.println("Making certificates, and starting two Payara Micro servers");
        Site.parley(run, "certs", "shop=" + Site.HOST, "warehouse=" + Site.HOST);
        Verdict verdict;
        try (Site shop = new Site(run, "shop");
                Site warehouse = new Site(run, "warehouse")) {
            verdict = new TwoServers(shop, warehouse).trade(orders);
            System.out.println("Stopping both servers");
            shop.stop();
            warehouse.stop();
        }
        if (verdict.isClean()) {
            PathUtils.deleteDirectory(run);
        } else {
            System.out.println(
                    "The brokers still have " + verdict.leftovers() + ". Stores, databases and logs are in " + run);
        }
        System.out.println(verdict.billed() + " orders shipped, " + verdict.lost() + " lost, " + verdict.duplicated()
                + " duplicated, " + verdict.leftovers().getOrDefault(ENDPOINTS, 0L) + " endpoints left");
        System.exit(verdict.isClean() ? 0 : 1);
    }

    private Verdict trade(int orders) throws IOException, InterruptedException {
        shop.start(warehouse);
        warehouse.start(shop);
        Http checkout = shop.awaitReady();
        warehouse.awaitReady();
        placeUpTo(orders / 3, checkout);

        System.out.println("Stopping the warehouse");
        warehouse.stop();
        placeUpTo(orders * 2 / 3, checkout);
        System.out.println("The shop's broker keeps the orders, and 'parley diagnose' says why:");
        System.out.print(shop.diagnose().indent(4));

        System.out.println("Starting the warehouse again");
        warehouse.start(shop);
        Http parcels = warehouse.awaitReady();
        placeUpTo(orders, checkout);

        Map<String, Long> leftovers = awaitQuiet();
        return Verdict.of(accepted, parcels.counts("parcels"), checkout.counts("orders"), leftovers);
    }

    private void placeUpTo(int orders, Http checkout) throws IOException, InterruptedException {
        for (int placed = accepted.size(); placed < orders; placed++) {
            accepted.add(checkout.postForm("orders", "").body());
        }
        long confirmed = checkout.counts("orders").values().stream()
                .filter(count -> count > 0)
                .count();
        System.out.printf("%7d placed %7d confirmed%n", accepted.size(), confirmed);
    }

    /** Returns what the two brokers hold together, once that is nothing or has stopped changing. */
    private Map<String, Long> awaitQuiet() throws IOException, InterruptedException {
        Map<String, Long> last = Map.of();
        long lastChange = System.nanoTime();
        do {
            Thread.sleep(LOOK_PAUSE.toMillis());
            Map<String, Long> both = shop.metrics(LEFTOVERS);
            warehouse.metrics(LEFTOVERS).forEach((metric, count) -> both.merge(metric, count, Long::sum));
            if (!both.equals(last)) {
                last = both;
                lastChange = System.nanoTime();
            }
        } while (last.values().stream().anyMatch(count -> count > 0)
                && System.nanoTime() - lastChange < PATIENCE.toNanos());
        return last;
    }
}
