-- The tables of format 1. Stores keep them for users: a change is a new file, which migrates from the one before.

CREATE TABLE instance (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    id        uuid NOT NULL,
    format    integer NOT NULL,
    -- A digest of the functions and views, which are replaced when it differs.
    routines  text NOT NULL DEFAULT '',
    is_copy   boolean NOT NULL DEFAULT false
);

-- Every write updates this row. No indexed column changes and the page is nearly empty, so each update is heap-only.
CREATE TABLE lease (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    holder    uuid,
    epoch     bigint NOT NULL DEFAULT 0,
    batch     bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 10, vacuum_truncate = false);
INSERT INTO lease DEFAULT VALUES;

-- The holder's expiry is here and not in the lease row, so that a long write does not hold its renewal up.
CREATE TABLE members (
    id          uuid PRIMARY KEY,
    name        text NOT NULL UNIQUE,
    host        text NOT NULL,
    port        integer NOT NULL,
    certificate bytea NOT NULL,
    is_tool     boolean NOT NULL,
    started_at  timestamptz NOT NULL,
    seen_at     timestamptz NOT NULL,
    expires_at  timestamptz NOT NULL
) WITH (fillfactor = 30, vacuum_truncate = false);

-- The node that each transaction manager runs on.
CREATE TABLE managers (
    name text PRIMARY KEY,
    node text NOT NULL
);

-- Truncation is off because it takes an exclusive lock, which would stall every commit.
CREATE TABLE state (
    key  bigint NOT NULL,
    kind smallint NOT NULL,
    data bytea NOT NULL,
    PRIMARY KEY (kind, key)
) WITH (fillfactor = 80, vacuum_truncate = false, vacuum_index_cleanup = true, autovacuum_vacuum_scale_factor = 0.02,
        autovacuum_vacuum_threshold = 10000, autovacuum_vacuum_cost_delay = 0);

CREATE TABLE bodies (
    id   bigint PRIMARY KEY,
    data bytea NOT NULL
) WITH (toast_tuple_target = 8160, vacuum_truncate = false, vacuum_index_cleanup = true,
        autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 10000, autovacuum_vacuum_cost_delay = 0);
-- Compressing would take the one writer longer than writing does.
ALTER TABLE bodies ALTER data SET STORAGE EXTERNAL;
