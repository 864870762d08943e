/**
 * The store of a cluster: one schema of ordinary tables, written by whichever node holds its lease. Nothing here outlasts
 * a transaction on the server, so a pooler in transaction mode may stand in between.
 */
@NullMarked
package dev.parley.impl.store.postgres;

import org.jspecify.annotations.NullMarked;
