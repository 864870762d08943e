package dev.parley.impl.catalog;

/** A name to publish to. Its messages travel on this contract, and come from a service of the topic's name. */
public record Topic(int id, int databaseId, String name, String contract) implements CatalogObject {}
