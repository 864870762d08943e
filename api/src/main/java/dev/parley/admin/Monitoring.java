package dev.parley.admin;

/** Figures, health and diagnosis. Nothing here changes the broker. */
public interface Monitoring {}
