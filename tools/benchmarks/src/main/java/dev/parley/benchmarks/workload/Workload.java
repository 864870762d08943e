package dev.parley.benchmarks.workload;

/** What a cell times. */
public enum Workload {
    MDB_DB("mdb-db", 1, Arena.CONTAINER),
    MDB_DB_BATCH("mdb-db-batch", 100, Arena.CONTAINER),
    MDB_REPLY("mdb-reply", 1, Arena.CONTAINER),
    SEND("send", 1, Arena.EMBEDDED),
    RECEIVE("receive", 1, Arena.EMBEDDED),
    XA_REPLY("xa-reply", 1, Arena.EMBEDDED),
    SEND_BATCH("send-batch", 100, Arena.EMBEDDED),
    RECEIVE_BATCH("receive-batch", 100, Arena.EMBEDDED),
    WHOLE_DIALOG("whole-dialog", 1, Arena.EMBEDDED),
    ROUND_TRIP("round-trip-p50", 1, Arena.EMBEDDED),
    REMOTE_SEND("remote-send", 1, Arena.REMOTE),
    POSTGRES_RECEIVE("postgres-receive", 1, Arena.POSTGRES),
    POSTGRES_XA("postgres-xa", 1, Arena.POSTGRES),
    NEXT_GROUP("next-group", 1, Arena.EMBEDDED),
    LISTENER("listener", 1, Arena.EMBEDDED),
    BATCH_LISTENER("batch-listener", 100, Arena.EMBEDDED),
    ROUTE("route", 1, Arena.ROUTED),
    ROUTE_BATCH("route-batch", 100, Arena.ROUTED);

    private final String label;
    private final int batch;
    private final Arena arena;

    Workload(String label, int batch, Arena arena) {
        this.label = label;
        this.batch = batch;
        this.arena = arena;
    }

    /** Where it usually runs. */
    public Arena arena() {
        return arena;
    }

    /** The messages in each transaction. */
    public int batch() {
        return batch;
    }

    public String unit() {
        return this == ROUND_TRIP ? "us" : "/s";
    }

    /** How many times better one value is than another: a rate should be high, and a latency low. */
    public double advantage(double value, double other) {
        return this == ROUND_TRIP ? other / value : value / other;
    }

    @Override
    public String toString() {
        return label;
    }
}
