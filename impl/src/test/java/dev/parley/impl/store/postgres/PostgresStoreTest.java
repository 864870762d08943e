package dev.parley.impl.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.StringValue;
import dev.parley.impl.store.Store;
import dev.parley.impl.store.StoreFailure;
import dev.parley.impl.store.Table;
import dev.parley.testing.Postgres;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PostgresStoreTest {
    private final Postgres server = Postgres.shared();
    private final PostgresLocation location = Holder.newInstance();
    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : open) {
            each.close();
        }
    }

    private <T extends AutoCloseable> T closing(T resource) {
        open.push(resource);
        return resource;
    }

    private Holder node() {
        return closing(new Holder(location));
    }

    private String sql(String text) {
        return text.replace("@", location.schema() + ".");
    }

    private static void commit(Store store, long key) {
        store.put(Table.MESSAGES, key, StringValue.of("row"));
        store.awaitDurable(store.seal());
    }

    private List<Long> keys(Holder holder) {
        List<Long> keys = new ArrayList<>();
        closing(holder.open()).load((table, key, row) -> keys.add(key));
        return keys;
    }

    private void expireAll() throws Exception {
        server.execute(sql("UPDATE @members SET expires_at = now()"));
    }

    @Test
    void aLiveHolderKeepsTheLeaseUntilItReleasesIt() {
        Holder first = node();
        Holder second = node();
        assertThat(first.take()).isPresent();
        assertThat(second.take()).isEmpty();
        first.membership.releaseLease(first.self, 1);
        assertThat(second.take()).isPresent();
        assertThat(first.take()).isEmpty();
    }

    @Test
    void aDeposedHolderWritesNothing() throws Exception {
        PostgresStore deposed = closing(node().open());
        commit(deposed, 1);
        expireAll();
        Holder successor = node();
        commit(closing(successor.open()), 2);
        assertThatThrownBy(() -> commit(deposed, 3))
                .isInstanceOf(StoreFailure.class)
                .hasMessageContaining("no longer holds the lease");
        assertThat(keys(successor)).containsExactly(1L, 2L);
    }

    @Test
    void aHolderPastItsLeaseVouchesForNothingItHasRead() {
        PostgresStore frozen =
                closing(closing(new Holder(location, Duration.ofMillis(1500))).open());
        commit(frozen, 1);
        Holder successor = node();
        await().until(() -> successor.take().isPresent());
        assertThatThrownBy(() -> frozen.awaitDurable(1)).isInstanceOf(StoreFailure.class);
    }

    @Test
    void aDatabaseThatHasLostABatchTakesNoFurtherOne() throws Exception {
        PostgresStore store = closing(node().open());
        commit(store, 1);
        server.execute(sql("UPDATE @lease SET batch = batch - 1"));
        assertThatThrownBy(() -> commit(store, 2)).isInstanceOf(StoreFailure.class);
    }

    @Test
    void aHolderThatFellSilentInTheMiddleOfAWriteDoesNotBlockTheTakeover() throws Exception {
        assertThat(node().take()).isPresent();
        Connection silent = closing(location.connect());
        silent.setAutoCommit(false);
        closing(silent.createStatement()).execute(sql("UPDATE @lease SET batch = batch + 1"));
        expireAll();
        assertThat(node().take()).isPresent();
    }

    @Test
    void aWriteIsSynchronousEvenIfTheSessionSaysOtherwise() throws Exception {
        String url =
                server.url() + "?options=-c%20synchronous_commit=off%20-c%20default_transaction_isolation=serializable";
        PostgresLocation careless = Holder.newInstance(url);
        PostgresStore store = closing(closing(new Holder(careless)).open());
        server.execute("""
                CREATE FUNCTION %1$s.insist() RETURNS trigger LANGUAGE plpgsql AS
                $$ BEGIN INSERT INTO %1$s.managers VALUES (current_setting('synchronous_commit'), ''); RETURN NULL; END $$;
                CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON %1$s.state INITIALLY DEFERRED
                FOR EACH ROW EXECUTE FUNCTION %1$s.insist()""".formatted(careless.schema()));
        commit(store, 1);
        assertThat(server.rows("SELECT name FROM " + careless.schema() + ".managers", row -> row.getString(1)))
                .containsExactly("on");
    }

    @Test
    void anUrlWithTwoHostsFollowsAPromotedStandbyAndAnUnreplicatedWriteIsAFailure() throws Exception {
        Postgres primary = closing(new Postgres(""));
        Postgres standby = closing(primary.synchronousStandby());
        String url = "jdbc:postgresql://127.0.0.1:" + standby.port() + ",127.0.0.1:" + primary.port() + "/postgres";
        Holder holder = closing(new Holder(new PostgresLocation(url, "a", Postgres.ORDINARY_USER, primary.password())));
        PostgresStore store = closing(holder.open());
        commit(store, 1);
        standby.promote();

        CompletableFuture<Void> unreplicated = CompletableFuture.runAsync(() -> commit(store, 2));
        await().until(() -> primary.number(
                        "SELECT count(pg_cancel_backend(pid)) FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND query LIKE '%write_batch%'")
                > 0);
        assertThatThrownBy(unreplicated::join)
                .hasCauseInstanceOf(StoreFailure.class)
                .hasMessageContaining("not certain");

        primary.crash();
        await().ignoreExceptions().until(() -> holder.take().isPresent());
        assertThat(keys(holder)).containsExactly(1L);
    }

    @Test
    void coldBodiesAreReadInBulkAndADeletedOneStaysDeleted() throws Exception {
        Holder holder = node();
        try (Store store = holder.open()) {
            for (long id = 1; id <= 200; id++) {
                store.putBody(id, ByteBuffer.allocate(8).putLong(0, id));
            }
            store.awaitDurable(store.seal());
        }
        Store store = closing(holder.open());
        for (long id = 1; id <= 130; id++) {
            assertThat(ByteBuffer.wrap(store.readBody(id)).getLong()).isEqualTo(id);
        }
        store.deleteBody(140);
        store.awaitDurable(store.seal());
        server.execute(sql("DELETE FROM @bodies"));
        assertThat(store.readBody(200)).isNotNull();
        assertThat(store.readBody(140)).isNull();
    }

    @Test
    void plansMadeForEmptyTablesDoNotScanFullOnes() throws Exception {
        Holder holder = node();
        server.execute(sql("VACUUM ANALYZE @state, @bodies"));
        BatchStatement statement = new BatchStatement(location, holder.take().orElseThrow());
        Connection connection = closing(location.connect());
        connection.setAutoCommit(false);
        for (long round = 0; round < 20; round++) {
            NetChanges changes = new NetChanges();
            for (long key = round * 500 + 1; key <= round * 500 + 500; key++) {
                changes.put(Table.MESSAGES, key, StringValue.of("row"));
                changes.putBody(key, ByteBuffer.allocate(1));
            }
            changes.delete(Table.MESSAGES, round * 500);
            changes.deleteBody(round * 500);
            assertThat(statement.execute(connection, changes)).isTrue();
        }
        Statement query = closing(connection.createStatement());
        var read = query.executeQuery(
                sql(
                        "SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables WHERE relid IN ('@state'::regclass, '@bodies'::regclass)"));
        read.next();
        assertThat(read.getLong(1)).isBetween(38L, 100L);
    }

    @Test
    void theHolderVacuumsAfterManyChanges() {
        Store store = closing(node().open());
        for (long key = 1; key <= 100_000; key++) {
            store.delete(Table.MESSAGES, 1);
        }
        store.awaitDurable(store.seal());
        await().until(() -> server.number(sql("SELECT pg_stat_get_vacuum_count('@bodies'::regclass)")) == 1);
    }

    @Test
    void nodesThatStartTogetherCreateOneStore() {
        List<CompletableFuture<Holder>> nodes = IntStream.range(0, 4)
                .mapToObj(i ->
                        CompletableFuture.supplyAsync(() -> new Holder(location), task -> new Thread(task).start()))
                .toList();
        assertThat(nodes.stream()
                        .map(node -> closing(node.join()).membership.storeId())
                        .distinct())
                .hasSize(1);
    }

    @Test
    void aMissingOrDifferentStoreIsRefusedWhenOneIsExpected() throws Exception {
        UUID expected = UUID.randomUUID();
        assertThatThrownBy(() -> new Membership(location, expected, Duration.ofSeconds(1)))
                .hasMessageContaining("does not exist");
        assertThat(server.number("SELECT count(to_regnamespace('" + location.schema() + "'))"))
                .isZero();
        UUID actual = node().membership.storeId();
        assertThatThrownBy(() -> new Membership(location, expected, Duration.ofSeconds(1)))
                .hasMessageContaining("is " + actual);
    }

    @Test
    void whatANewerVersionHasWrittenIsRefused() throws Exception {
        Holder holder = node();
        server.execute(sql("INSERT INTO @state VALUES (1, 120, '')"));
        assertThatThrownBy(() -> keys(holder)).hasMessageContaining("kinds [120]");
        server.execute(sql("UPDATE @instance SET format = 99"));
        assertThatThrownBy(this::node).hasMessageContaining("has format 99");
    }

    @Test
    void aRoleThatMayNotCreateSchemasUsesOneThatItWasGiven() throws Exception {
        server.execute("CREATE ROLE tenant LOGIN PASSWORD 'tenant'; CREATE SCHEMA parley_given AUTHORIZATION tenant");
        Holder holder = closing(
                new Holder(new PostgresLocation(server.url() + "?user=tenant&password=tenant", "given", null, null)));
        commit(closing(holder.open()), 1);
        assertThat(keys(holder)).containsExactly(1L);
    }

    @Test
    void anInstancesNameStaysText() throws Exception {
        String name = "É\"; DROP SCHEMA public; $$ '?' {x} \\ %s, a";
        Holder holder = closing(
                new Holder(new PostgresLocation(server.url(), name, Postgres.ORDINARY_USER, server.password())));
        commit(closing(holder.open()), 1);
        assertThat(keys(holder)).containsExactly(1L);
        assertThat(server.rows("SELECT nspname FROM pg_namespace", row -> row.getString(1)))
                .contains("public", "parley_" + name);
        assertThatThrownBy(() -> new PostgresLocation(server.url(), "é".repeat(29), null, null))
                .hasMessageContaining("1 to 56 bytes");
    }

    @Test
    void noErrorShowsThePassword() {
        String address = "127.0.0.1:" + server.port();
        for (String url : List.of(
                address + "/postgres?user=ordinary&password=hunter2",
                address + "/postgres?password=hunter2%zz",
                address + "?password=hunter2",
                address + "/postgres;password=hunter2",
                address + "/postgres&password=hunter2",
                "me:hunter2@" + address + "/postgres")) {
            assertThatThrownBy(() -> new Holder(new PostgresLocation("jdbc:postgresql://" + url, "a", null, null)))
                    .satisfies(failure -> {
                        StringWriter trace = new StringWriter();
                        failure.printStackTrace(new PrintWriter(trace));
                        assertThat(trace.toString()).doesNotContain("hunter2", "zz");
                    });
        }
    }
}
