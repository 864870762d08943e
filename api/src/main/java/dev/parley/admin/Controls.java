package dev.parley.admin;

/** An operator's actions on queues and dialogs. */
public interface Controls {}
