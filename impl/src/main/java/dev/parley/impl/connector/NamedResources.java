package dev.parley.impl.connector;

import javax.transaction.xa.XAResource;

/**
 * Names our XA resources after their store, for WildFly.
 *
 * <p>A crash can fall between our commit and the end of the transaction's record in Narayana's log. Recovery then finds no
 * such branch, and closes the record only if it has scanned a resource of the same name. A record without a name is
 * retried, with warnings, until an operator deletes it.
 */
final class NamedResources {

    /** Narayana takes names from an interface of its own. The archive's manifest asks WildFly for it. */
    private static final String NAMED_TYPE = "org.jboss.tm.XAResourceWrapper";

    private final boolean wanted;
    private final String name;

    NamedResources(ClassLoader adapter, String storeName) {
        this.wanted = canLoadNamedType(adapter);
        this.name = "parley/" + storeName;
    }

    private static boolean canLoadNamedType(ClassLoader adapter) {
        try {
            Class.forName(NAMED_TYPE, false, adapter);
            return true;
        } catch (ClassNotFoundException anotherServer) {
            return false;
        }
    }

    /** On other servers, this is the resource itself. */
    XAResource of(XAResource resource) {
        return wanted ? new NamedResource(resource, name) : resource;
    }
}
