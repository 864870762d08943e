package dev.parley.impl.catalog;

import java.util.Locale;

/**
 * One permission of one principal on one object, given by GRANT or withheld by DENY.
 *
 * @param name the permission, in upper case
 * @param schema the object's schema, or empty text for a kind that has none
 */
public record Grant(
        int id,
        int databaseId,
        String name,
        Securable securable,
        String schema,
        String object,
        String principal,
        boolean denied)
        implements CatalogObject {

    public enum Securable {
        QUEUE,
        SERVICE,
        CONTRACT,
        MESSAGE_TYPE,
        SCHEMA_COLLECTION,
        ROUTE,
        BINDING,
        ENDPOINT,
        TOPIC,
        /** The instance as a whole, which has no name. */
        SERVER
    }

    /** The object's name as a script would write it. */
    public String objectName() {
        return schema.isEmpty() ? object : schema + "." + object;
    }

    @Override
    public String key() {
        return key(
                name,
                securable,
                securable == Securable.SERVER ? "" : Reference.from(this).get(0).key(),
                principal);
    }

    static String key(String permission, Securable securable, String objectKey, String principal) {
        return String.join("\0", permission, securable.name(), objectKey, principal.toLowerCase(Locale.ROOT));
    }

    @Override
    public String qualifiedName() {
        return name + (securable == Securable.SERVER ? "" : " on " + objectName()) + " to " + principal;
    }
}
