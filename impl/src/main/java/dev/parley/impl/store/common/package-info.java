/** What both stores are built from: group commit, the cache of recent bodies, and stopping after a failure. */
@NullMarked
package dev.parley.impl.store.common;

import org.jspecify.annotations.NullMarked;
