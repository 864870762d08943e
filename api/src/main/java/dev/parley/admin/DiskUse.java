package dev.parley.admin;

/**
 * A store's size.
 *
 * @param usedBytes what the store takes, with the space that it has set aside
 * @param freeBytes what is left on its volume, or -1 if the store cannot tell
 */
public record DiskUse(long usedBytes, long freeBytes) {}
