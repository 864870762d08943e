package dev.parley.benchmarks.workload;

/** Where a broker runs, and where it keeps its messages. */
public enum Arena {
    /** In the clients' JVM, with files of its own. */
    EMBEDDED,
    /** Behind its resource adapter in Payara Micro. */
    CONTAINER,
    /** In another process, reached over TLS. */
    REMOTE,
    /** In the clients' JVM, with its messages in PostgreSQL. */
    POSTGRES,
    /** In a cluster on PostgreSQL, whose lease another process holds. */
    OTHER_NODE,
    /** As two instances that a route joins. */
    ROUTED;

    public boolean needsDatabase() {
        return this == CONTAINER || this == POSTGRES || this == OTHER_NODE;
    }
}
