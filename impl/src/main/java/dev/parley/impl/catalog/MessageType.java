package dev.parley.impl.catalog;

import org.jspecify.annotations.Nullable;

/** A message type. Only VALID_XML has a schema collection. */
public record MessageType(
        int id,
        int databaseId,
        String name,
        Validation validation,
        @Nullable SchemaName schemaCollection) implements CatalogObject {

    public enum Validation {
        NONE,
        EMPTY,
        WELL_FORMED_XML,
        VALID_XML,
        WELL_FORMED_JSON
    }
}
