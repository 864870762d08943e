package dev.parley.impl.network;

/** What a connection is for, which decides who serves it. */
public enum Purpose {
    /** An application or a tool that uses the broker. */
    CLIENT,
    /** Another instance, which delivers messages. */
    PEER,
    /** Another node of the same cluster. */
    NODE
}
