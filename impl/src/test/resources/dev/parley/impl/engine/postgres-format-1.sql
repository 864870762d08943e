--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: parley_fixture; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA parley_fixture;


--
-- Name: as_number(bytea); Type: FUNCTION; Schema: parley_fixture; Owner: -
--

CREATE FUNCTION parley_fixture.as_number(value bytea) RETURNS bigint
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$
    SELECT coalesce(('x' || encode(value, 'hex'))::bit(64)::bigint, 0)
$$;


--
-- Name: as_text(bytea, text); Type: FUNCTION; Schema: parley_fixture; Owner: -
--

CREATE FUNCTION parley_fixture.as_text(value bytea, charset text DEFAULT 'UTF-8'::text) RETURNS text
    LANGUAGE plpgsql STABLE STRICT
    AS $$
BEGIN
    IF charset = 'UTF-16LE' THEN
        RETURN ('"' || regexp_replace(regexp_replace(encode(value, 'hex'), '^fffe', ''), '(..)(..)', E'\\\\u\\2\\1', 'g')
                || '"')::json #>> '{}';
    END IF;
    RETURN convert_from(value, CASE charset WHEN 'US-ASCII' THEN 'UTF-8' ELSE charset END);
EXCEPTION WHEN data_exception OR feature_not_supported OR undefined_function THEN
    RETURN NULL;
END $$;


--
-- Name: as_time(bigint); Type: FUNCTION; Schema: parley_fixture; Owner: -
--

CREATE FUNCTION parley_fixture.as_time(millis bigint) RETURNS timestamp with time zone
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$
    SELECT to_timestamp(nullif(millis, 0) / 1000.0)
$$;


--
-- Name: as_uuid(bytea); Type: FUNCTION; Schema: parley_fixture; Owner: -
--

CREATE FUNCTION parley_fixture.as_uuid(guid bytea) RETURNS uuid
    LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
    SET search_path TO 'parley_fixture', 'pg_temp'
    AS $$
DECLARE
    halves bytea := coalesce(field(guid, 2), int8send(0)) || coalesce(field(guid, 1), int8send(0));
    reversed bytea := halves;
BEGIN
    FOR i IN 0..15 LOOP
        reversed := set_byte(reversed, i, get_byte(halves, 15 - i));
    END LOOP;
    RETURN encode(reversed, 'hex')::uuid;
END $$;


--
-- Name: commit_synchronously(); Type: FUNCTION; Schema: parley_fixture; Owner: -
--

CREATE FUNCTION parley_fixture.commit_synchronously() RETURNS text
    LANGUAGE sql
    AS $$
    SELECT set_config('synchronous_commit',
        CASE current_setting('synchronous_commit') WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, true)
$$;


--
-- Name: field(bytea, integer); Type: FUNCTION; Schema: parley_fixture; Owner: -
--

CREATE FUNCTION parley_fixture.field(message bytea, wanted integer) RETURNS bytea
    LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
    AS $$
DECLARE
    pos integer := 0;
    tag bigint;
    n bigint;
    shift integer;
    octet integer;
BEGIN
    message := message || ''::bytea; -- Fetches a large value once, and not for each byte.
    WHILE pos < length(message) LOOP
        n := 0;
        shift := 0;
        LOOP
            octet := get_byte(message, pos);
            pos := pos + 1;
            n := n | ((octet & 127)::bigint << shift);
            shift := shift + 7;
            EXIT WHEN octet < 128;
        END LOOP;
        IF tag IS NULL THEN
            tag := n;
            CONTINUE WHEN tag & 7 IN (0, 2);
            n := CASE tag & 7 WHEN 1 THEN 8 ELSE 4 END;
        END IF;
        IF tag >> 3 = wanted THEN
            RETURN CASE tag & 7 WHEN 0 THEN int8send(n) ELSE substring(message FROM pos + 1 FOR n::integer) END;
        END IF;
        IF tag & 7 <> 0 THEN
            pos := pos + n;
        END IF;
        tag := NULL;
    END LOOP;
    RETURN NULL;
END $$;


--
-- Name: take_lease(uuid); Type: FUNCTION; Schema: parley_fixture; Owner: -
--

CREATE FUNCTION parley_fixture.take_lease(taker uuid) RETURNS bigint
    LANGUAGE plpgsql
    SET search_path TO 'parley_fixture', 'pg_temp'
    AS $$
DECLARE
    former lease;
    taken bigint;
BEGIN
    SELECT * INTO former FROM lease;
    IF NOT EXISTS (SELECT FROM members WHERE id = taker AND expires_at > clock_timestamp()) THEN
        RETURN NULL;
    END IF;
    IF former.holder <> taker THEN
        -- With this lock, a late renewal either counts or finds the lease gone.
        IF (SELECT expires_at FROM members WHERE id = former.holder FOR UPDATE) > clock_timestamp() THEN
            RETURN NULL;
        END IF;
    END IF;
    -- A holder that fell silent in the middle of a write would keep the row locked until TCP gave up.
    PERFORM pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE usename = current_user AND wait_event = 'ClientRead' AND backend_xid = (SELECT xmax FROM lease);
    UPDATE lease SET holder = taker, epoch = epoch + 1, batch = 0 WHERE epoch = former.epoch RETURNING epoch INTO taken;
    RETURN taken;
END $$;


--
-- Name: write_batch(uuid, bigint, bigint, smallint[], bigint[], bytea[], smallint[], bigint[], bigint[], bytea[], bigint[]); Type: FUNCTION; Schema: parley_fixture; Owner: -
--

CREATE FUNCTION parley_fixture.write_batch(writer uuid, at_epoch bigint, after_batch bigint, put_kinds smallint[], put_keys bigint[], put_rows bytea[], gone_kinds smallint[], gone_keys bigint[], body_ids bigint[], body_bytes bytea[], gone_bodies bigint[]) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'parley_fixture', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '5s'
    AS $$
BEGIN
    UPDATE lease SET batch = batch + 1 WHERE singleton AND holder = writer AND epoch = at_epoch AND batch = after_batch;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    PERFORM commit_synchronously();
    IF cardinality(gone_keys) > 0 THEN
        -- A join might be planned as a scan of the table, if that was empty at the time.
        DELETE FROM state WHERE ctid = ANY (ARRAY(
            SELECT (SELECT s.ctid FROM state s WHERE s.kind = gone.kind AND s.key = gone.key)
            FROM unnest(gone_kinds, gone_keys) AS gone(kind, key)));
    END IF;
    IF cardinality(put_keys) > 0 THEN
        INSERT INTO state (kind, key, data) SELECT unnest(put_kinds), unnest(put_keys), unnest(put_rows)
        ON CONFLICT (kind, key) DO UPDATE SET data = excluded.data;
    END IF;
    IF cardinality(body_ids) > 0 THEN
        INSERT INTO bodies (id, data) SELECT unnest(body_ids), unnest(body_bytes);
    END IF;
    IF cardinality(gone_bodies) > 0 THEN
        DELETE FROM bodies WHERE id = ANY (gone_bodies);
    END IF;
    RETURN true;
END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: bodies; Type: TABLE; Schema: parley_fixture; Owner: -
--

CREATE TABLE parley_fixture.bodies (
    id bigint NOT NULL,
    data bytea NOT NULL
)
WITH (toast_tuple_target='8160', vacuum_truncate='false', vacuum_index_cleanup='true', autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='10000', autovacuum_vacuum_cost_delay='0');
ALTER TABLE ONLY parley_fixture.bodies ALTER COLUMN data SET STORAGE EXTERNAL;


--
-- Name: state; Type: TABLE; Schema: parley_fixture; Owner: -
--

CREATE TABLE parley_fixture.state (
    key bigint NOT NULL,
    kind smallint NOT NULL,
    data bytea NOT NULL
)
WITH (fillfactor='80', vacuum_truncate='false', vacuum_index_cleanup='true', autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='10000', autovacuum_vacuum_cost_delay='0');


--
-- Name: dead_letters; Type: VIEW; Schema: parley_fixture; Owner: -
--

CREATE VIEW parley_fixture.dead_letters AS
 SELECT l.key AS id,
    parley_fixture.as_text(parley_fixture.field(l.data, 1)) AS reason,
    parley_fixture.as_time(parley_fixture.as_number(parley_fixture.field(l.data, 2))) AS kept_at,
    parley_fixture.as_uuid(parley_fixture.field(l.data, 3)) AS conversation_id,
    parley_fixture.as_text(parley_fixture.field(d.data, 3)) AS database_name,
    parley_fixture.as_text(parley_fixture.field(l.data, 5)) AS from_service,
    parley_fixture.as_text(parley_fixture.field(l.data, 6)) AS to_service,
    parley_fixture.as_text(parley_fixture.field(l.data, 7)) AS service_contract_name,
    parley_fixture.as_text(parley_fixture.field(parley_fixture.field(l.data, 9), 1)) AS message_type_name,
    parley_fixture.as_number(parley_fixture.field(parley_fixture.field(l.data, 9), 4)) AS body_size,
    COALESCE(b.data, '\x'::bytea) AS message_body,
    parley_fixture.as_text(COALESCE(b.data, '\x'::bytea), parley_fixture.as_text(parley_fixture.field(parley_fixture.field(l.data, 9), 2))) AS body_text
   FROM ((parley_fixture.state l
     LEFT JOIN parley_fixture.state d ON (((d.kind = 2) AND (d.key = parley_fixture.as_number(parley_fixture.field(l.data, 4))))))
     LEFT JOIN parley_fixture.bodies b ON ((b.id = parley_fixture.as_number(parley_fixture.field(parley_fixture.field(l.data, 9), 3)))))
  WHERE (l.kind = 7);


--
-- Name: endpoints; Type: VIEW; Schema: parley_fixture; Owner: -
--

CREATE VIEW parley_fixture.endpoints AS
 SELECT e.key AS endpoint_id,
    parley_fixture.as_uuid(parley_fixture.field(e.data, 1)) AS conversation_handle,
    parley_fixture.as_uuid(parley_fixture.field(e.data, 2)) AS conversation_id,
    parley_fixture.as_uuid(parley_fixture.field(e.data, 3)) AS conversation_group_id,
    (parley_fixture.as_number(parley_fixture.field(e.data, 4)) = 1) AS is_initiator,
    parley_fixture.as_text(parley_fixture.field(d.data, 3)) AS database_name,
    parley_fixture.as_text(parley_fixture.field(e.data, 6)) AS service_name,
    parley_fixture.as_text(parley_fixture.field(e.data, 7)) AS service_contract_name,
    parley_fixture.as_text(parley_fixture.field(e.data, 8)) AS far_service,
    parley_fixture.as_uuid(parley_fixture.field(e.data, 9)) AS far_broker_instance,
        CASE
            WHEN ((p.data IS NULL) AND (parley_fixture.field(e.data, 16) IS NOT NULL)) THEN 'DISCONNECTED_INBOUND'::text
            ELSE
            CASE parley_fixture.as_number(parley_fixture.field(p.data, 1))
                WHEN 0 THEN 'STARTED_OUTBOUND'::text
                WHEN 1 THEN 'CONVERSING'::text
                WHEN 2 THEN 'DISCONNECTED_INBOUND'::text
                WHEN 3 THEN 'DISCONNECTED_OUTBOUND'::text
                WHEN 4 THEN 'FAILED'::text
                ELSE NULL::text
            END
        END AS state,
    parley_fixture.as_number(parley_fixture.field(e.data, 11)) AS priority,
    parley_fixture.as_number(parley_fixture.field(p.data, 2)) AS send_sequence,
        CASE
            WHEN ((p.data IS NULL) AND (parley_fixture.field(e.data, 16) IS NOT NULL)) THEN (1)::bigint
            ELSE parley_fixture.as_number(parley_fixture.field(p.data, 3))
        END AS receive_sequence,
    parley_fixture.as_time(parley_fixture.as_number(parley_fixture.field(e.data, 12))) AS created_at,
    parley_fixture.as_time(parley_fixture.as_number(parley_fixture.field(e.data, 13))) AS expires_at,
    parley_fixture.as_time(parley_fixture.as_number(parley_fixture.field(p.data, 4))) AS timer_at,
    parley_fixture.as_number(parley_fixture.field(p.data, 5)) AS failures,
    parley_fixture.as_text(parley_fixture.field(p.data, 7)) AS last_failure
   FROM ((parley_fixture.state e
     LEFT JOIN parley_fixture.state p ON (((p.kind = 5) AND (p.key = e.key))))
     LEFT JOIN parley_fixture.state d ON (((d.kind = 2) AND (d.key = parley_fixture.as_number(parley_fixture.field(e.data, 5))))))
  WHERE (e.kind = 4);


--
-- Name: instance; Type: TABLE; Schema: parley_fixture; Owner: -
--

CREATE TABLE parley_fixture.instance (
    singleton boolean DEFAULT true NOT NULL,
    id uuid NOT NULL,
    format integer NOT NULL,
    routines text DEFAULT ''::text NOT NULL,
    is_copy boolean DEFAULT false NOT NULL,
    CONSTRAINT instance_singleton_check CHECK (singleton)
);


--
-- Name: lease; Type: TABLE; Schema: parley_fixture; Owner: -
--

CREATE TABLE parley_fixture.lease (
    singleton boolean DEFAULT true NOT NULL,
    holder uuid,
    epoch bigint DEFAULT 0 NOT NULL,
    batch bigint DEFAULT 0 NOT NULL,
    CONSTRAINT lease_singleton_check CHECK (singleton)
)
WITH (fillfactor='10', vacuum_truncate='false');


--
-- Name: managers; Type: TABLE; Schema: parley_fixture; Owner: -
--

CREATE TABLE parley_fixture.managers (
    name text NOT NULL,
    node text NOT NULL
);


--
-- Name: members; Type: TABLE; Schema: parley_fixture; Owner: -
--

CREATE TABLE parley_fixture.members (
    id uuid NOT NULL,
    name text NOT NULL,
    host text NOT NULL,
    port integer NOT NULL,
    certificate bytea NOT NULL,
    is_tool boolean NOT NULL,
    started_at timestamp with time zone NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL
)
WITH (fillfactor='30', vacuum_truncate='false');


--
-- Name: messages; Type: VIEW; Schema: parley_fixture; Owner: -
--

CREATE VIEW parley_fixture.messages AS
 SELECT m.key AS queuing_order,
        CASE parley_fixture.as_number(parley_fixture.field(m.data, 2))
            WHEN 0 THEN 'UNREAD'::text
            WHEN 1 THEN 'HELD'::text
            WHEN 2 THEN 'RETAINED_RECEIVED'::text
            WHEN 3 THEN 'RETAINED_SENT'::text
            ELSE NULL::text
        END AS place,
    parley_fixture.as_text(parley_fixture.field(d.data, 3)) AS database_name,
    parley_fixture.as_text(parley_fixture.field(e.data, 6)) AS service_name,
    parley_fixture.as_text(parley_fixture.field(e.data, 8)) AS far_service,
    parley_fixture.as_uuid(parley_fixture.field(e.data, 1)) AS conversation_handle,
    parley_fixture.as_uuid(parley_fixture.field(e.data, 3)) AS conversation_group_id,
    ((parley_fixture.as_number(parley_fixture.field(m.data, 3)) >> 1) # (- (parley_fixture.as_number(parley_fixture.field(m.data, 3)) & (1)::bigint))) AS message_sequence_number,
    parley_fixture.as_time(parley_fixture.as_number(parley_fixture.field(m.data, 4))) AS enqueued_at,
    parley_fixture.as_text(parley_fixture.field(parley_fixture.field(m.data, 5), 1)) AS message_type_name,
    parley_fixture.as_number(parley_fixture.field(parley_fixture.field(m.data, 5), 4)) AS body_size,
    COALESCE(b.data, '\x'::bytea) AS message_body,
    parley_fixture.as_text(COALESCE(b.data, '\x'::bytea), parley_fixture.as_text(parley_fixture.field(parley_fixture.field(m.data, 5), 2))) AS body_text
   FROM (((parley_fixture.state m
     LEFT JOIN parley_fixture.state e ON (((e.kind = 4) AND (e.key = parley_fixture.as_number(parley_fixture.field(m.data, 1))))))
     LEFT JOIN parley_fixture.state d ON (((d.kind = 2) AND (d.key = parley_fixture.as_number(parley_fixture.field(e.data, 5))))))
     LEFT JOIN parley_fixture.bodies b ON ((b.id = parley_fixture.as_number(parley_fixture.field(parley_fixture.field(m.data, 5), 3)))))
  WHERE (m.kind = 6);


--
-- Name: nodes; Type: VIEW; Schema: parley_fixture; Owner: -
--

CREATE VIEW parley_fixture.nodes AS
 SELECT m.name,
    m.host,
    m.port,
    m.is_tool,
    (m.expires_at > clock_timestamp()) AS is_live,
    (NOT (l.holder IS DISTINCT FROM m.id)) AS is_holder,
    m.started_at,
    m.seen_at AS last_seen
   FROM parley_fixture.members m,
    parley_fixture.lease l;


--
-- Data for Name: bodies; Type: TABLE DATA; Schema: parley_fixture; Owner: -
--

INSERT INTO parley_fixture.bodies VALUES (1, '\x3c6f726465723e313c2f6f726465723e');
INSERT INTO parley_fixture.bodies VALUES (2, '\x4772c3b6c39f65');
INSERT INTO parley_fixture.bodies VALUES (3, '\x3c6f726465723e6e6f6e653c2f6f726465723e');
INSERT INTO parley_fixture.bodies VALUES (4, '\xfffe3c003f0078006d006c002000760065007200730069006f006e003d00220031002e00300022003f003e003c004500720072006f007200200078006d006c006e0073003d00220068007400740070003a002f002f0073006300680065006d00610073002e006d006900630072006f0073006f00660074002e0063006f006d002f00530051004c002f005300650072007600690063006500420072006f006b00650072002f004500720072006f00720022003e003c0043006f00640065003e002d0039003600310035003c002f0043006f00640065003e003c004400650073006300720069007000740069006f006e003e00410020006d0065007300730061006700650020006f0066002000740079007000650020002600610070006f0073003b004f0072006400650072002600610070006f0073003b0020006600610069006c0065006400200058004d004c002000760061006c00690064006100740069006f006e0020006f006e0020007400680065002000740061007200670065007400200073006500720076006900630065002e00200049006e002000640065007400610069006c003a0020006300760063002d00640061007400610074007900700065002d00760061006c00690064002e0031002e0032002e0031003a0020002600610070006f0073003b006e006f006e0065002600610070006f0073003b0020006900730020006e006f007400200061002000760061006c00690064002000760061006c0075006500200066006f00720020002600610070006f0073003b0069006e00740065006700650072002600610070006f0073003b002e003c002f004400650073006300720069007000740069006f006e003e003c002f004500720072006f0072003e00');
INSERT INTO parley_fixture.bodies VALUES (5, '\x7061636b6564');
INSERT INTO parley_fixture.bodies VALUES (65537, '\x6f6e6365');
INSERT INTO parley_fixture.bodies VALUES (65538, '\x64656c61796564');


--
-- Data for Name: instance; Type: TABLE DATA; Schema: parley_fixture; Owner: -
--

INSERT INTO parley_fixture.instance VALUES (true, '4f03840b-6bab-4e3f-8439-518b1a48d04b', 1, '93544829-f120-3ad9-9e67-cf45a014deb7', false);


--
-- Data for Name: lease; Type: TABLE DATA; Schema: parley_fixture; Owner: -
--

INSERT INTO parley_fixture.lease VALUES (true, '4f9c9103-9555-4d07-98a0-bb20412dc0f8', 1, 3);


--
-- Data for Name: managers; Type: TABLE DATA; Schema: parley_fixture; Owner: -
--

INSERT INTO parley_fixture.managers VALUES ('Payara east,P100', 'east');


--
-- Data for Name: members; Type: TABLE DATA; Schema: parley_fixture; Owner: -
--

INSERT INTO parley_fixture.members VALUES ('4f9c9103-9555-4d07-98a0-bb20412dc0f8', 'east', 'localhost', 4023, '\x6365727469666963617465', false, '1970-01-01 00:00:00+00', '1970-01-01 00:00:00+00', '1970-01-01 00:00:00+00');


--
-- Data for Name: state; Type: TABLE DATA; Schema: parley_fixture; Owner: -
--

INSERT INTO parley_fixture.state VALUES (4, 1, '\x08818004');
INSERT INTO parley_fixture.state VALUES (5, 1, '\x08818004');
INSERT INTO parley_fixture.state VALUES (5, 2, '\x08051a067061726c657952160a1209e9419f27ee59649011c974792f0e944eb61001');
INSERT INTO parley_fixture.state VALUES (65536, 2, '\x0880800410051a104175746f437265617465644c6f63616c92010722054c4f43414c');
INSERT INTO parley_fixture.state VALUES (65537, 2, '\x0881800410051a064f726465727362630a0364626f125c3c736368656d6120786d6c6e733d22687474703a2f2f7777772e77332e6f72672f323030312f584d4c536368656d61223e3c656c656d656e74206e616d653d226f726465722220747970653d22696e74222f3e3c2f736368656d613e');
INSERT INTO parley_fixture.state VALUES (65538, 2, '\x0882800410051a054f726465725a110803120d0a0364626f12064f7264657273');
INSERT INTO parley_fixture.state VALUES (65539, 2, '\x0883800410051a084f72646572696e676a160a090a054f7264657210010a090a0744454641554c54');
INSERT INTO parley_fixture.state VALUES (65540, 2, '\x0884800410051a0953686f705175657565720b0a0364626f100118012801');
INSERT INTO parley_fixture.state VALUES (65541, 2, '\x0885800410051a0a4465706f74517565756572200a0364626f100122150801120864626f2e5061636b180322054f574e45522801');
INSERT INTO parley_fixture.state VALUES (65542, 2, '\x0886800410051a0473686f707a120a100a0364626f120953686f705175657565');
INSERT INTO parley_fixture.state VALUES (65543, 2, '\x0887800410051a056465706f747a1d0a110a0364626f120a4465706f74517565756512084f72646572696e67');
INSERT INTO parley_fixture.state VALUES (65544, 2, '\x0888800410051a06557267656e7482010912056465706f742008');
INSERT INTO parley_fixture.state VALUES (65545, 2, '\x0889800410051a0346617292011d0a0366617222165443503a2f2f6661722e6578616d706c653a34303232');
INSERT INTO parley_fixture.state VALUES (65546, 2, '\x088a80041a0766697874757265b201cb030a1908051a067061726c6579520d0a0911010000000000000010010a730881800410051a064f726465727362630a0364626f125c3c736368656d6120786d6c6e733d22687474703a2f2f7777772e77332e6f72672f323030312f584d4c536368656d61223e3c656c656d656e74206e616d653d226f726465722220747970653d22696e74222f3e3c2f736368656d613e0a200882800410051a054f726465725a110803120d0a0364626f12064f72646572730a280883800410051a084f72646572696e676a160a090a054f7264657210010a090a0744454641554c540a1e0884800410051a0953686f705175657565720b0a0364626f1001180128010a340885800410051a0a4465706f74517565756572200a0364626f100122150801120864626f2e5061636b180322054f574e455228010a200886800410051a0473686f707a120a100a0364626f120953686f7051756575650a2c0887800410051a056465706f747a1d0a110a0364626f120a4465706f74517565756512084f72646572696e670a1a0888800410051a06557267656e7482010912056465706f7420080a2b0889800410051a0346617292011d0a0366617222165443503a2f2f6661722e6578616d706c653a34303232');
INSERT INTO parley_fixture.state VALUES (1, 3, '\x0802');
INSERT INTO parley_fixture.state VALUES (2, 3, '\x0804');
INSERT INTO parley_fixture.state VALUES (3, 3, '\x0802');
INSERT INTO parley_fixture.state VALUES (1, 4, '\x0a1209e54fd8c18dba21e511f35714b0d705d1801212093b41d6b207c8187011ad9e8e45f57de6971a1209010000000000000011010000000000000020012805320473686f703a084f72646572696e6742056465706f744a1209e9419f27ee59649011c974792f0e944eb6500458056080a8aff4ac346880e0c89dad34');
INSERT INTO parley_fixture.state VALUES (2, 4, '\x0a1209604665c378729118111fae3a0f6980e49a121209e843fc48d1b0d8aa114e0bafdcbd8e8f9f1a1209ea4be7376269a4e711c844ae82b4d39cb020012805320473686f703a0744454641554c5442066e6f626f647958056080a8aff4ac346898a0aff4ec72');
INSERT INTO parley_fixture.state VALUES (3, 4, '\x0a1209834e4fc0968870bb110e795fb050c64fa1121209f641288a3b353ea3111f03ca015d975b811a1209b443485c108585ce11a5435c458ddb04ab20012805320473686f703a084f72646572696e6742056465706f7458056080a8aff4ac346898a0aff4ec72');
INSERT INTO parley_fixture.state VALUES (4, 4, '\x0a1209b8468a7a2797796a11b19d4824010341b51212093b41d6b207c8187011ad9e8e45f57de6971a1209f74c84ef0fb6bd7a11458e6c9552cd8ba8280532056465706f743a084f72646572696e67420473686f704a1209e9419f27ee59649011c974792f0e944eb6500158086080a8aff4ac346880e0c89dad34');
INSERT INTO parley_fixture.state VALUES (1, 5, '\x0801100220e0fcb2f4ac34');
INSERT INTO parley_fixture.state VALUES (2, 5, '\x08011001');
INSERT INTO parley_fixture.state VALUES (3, 5, '\x08041001');
INSERT INTO parley_fixture.state VALUES (4, 5, '\x0801180228013080a8aff4ac343a3a546865207472616e73616374696f6e207468617420726563656976656420746865206d6573736167652077617320726f6c6c6564206261636b2e');
INSERT INTO parley_fixture.state VALUES (1, 6, '\x080110032080a8aff4ac342a120a054f7264657212055554462d3818012010');
INSERT INTO parley_fixture.state VALUES (2, 6, '\x08042080a8aff4ac342a120a054f7264657212055554462d3818012010');
INSERT INTO parley_fixture.state VALUES (3, 6, '\x0801100318022080a8aff4ac342a140a0744454641554c5412055554462d3818022007');
INSERT INTO parley_fixture.state VALUES (4, 6, '\x080418022080a8aff4ac342a140a0744454641554c5412055554462d3818022007');
INSERT INTO parley_fixture.state VALUES (5, 6, '\x080210032080a8aff4ac342a140a0744454641554c5412055554462d3818022007');
INSERT INTO parley_fixture.state VALUES (6, 6, '\x080210012080a8aff4ac342a140a0744454641554c5412055554462d3818022007');
INSERT INTO parley_fixture.state VALUES (7, 6, '\x080310032080a8aff4ac342a120a054f7264657212055554462d3818032013');
INSERT INTO parley_fixture.state VALUES (8, 6, '\x080318012080a8aff4ac342a450a34687474703a2f2f736368656d61732e6d6963726f736f66742e636f6d2f53514c2f5365727669636542726f6b65722f4572726f7212085554462d31364c451804208605');
INSERT INTO parley_fixture.state VALUES (1, 7, '\x0ab001526566757365642077697468206572726f72202d393631353a2041206d657373616765206f66207479706520274f7264657227206661696c656420584d4c2076616c69646174696f6e206f6e207468652074617267657420736572766963652e20496e2064657461696c3a206376632d64617461747970652d76616c69642e312e322e313a20276e6f6e6527206973206e6f7420612076616c69642076616c756520666f722027696e7465676572272e1080a8aff4ac341a1209f641288a3b353ea3111f03ca015d975b8120052a0473686f7032056465706f743a084f72646572696e6740014a120a054f7264657212055554462d38180320135001');
INSERT INTO parley_fixture.state VALUES (1, 8, '\x0807120870726570617265641a01012080a8aff4ac34321209f74c84ef0fb6bd7a11458e6c9552cd8ba83a07080422030a01023a9a011a97010a7f0804127b0a1209b8468a7a2797796a11b19d4824010341b51212093b41d6b207c8187011ad9e8e45f57de6971a1209f74c84ef0fb6bd7a11458e6c9552cd8ba8280532056465706f743a084f72646572696e67420473686f704a1209e9419f27ee59649011c974792f0e944eb6500158086080a8aff4ac346880e0c89dad3412140a0744454641554c5412055554462d3818052006');
INSERT INTO parley_fixture.state VALUES (65547, 2, '\x088b800410051a0a4175646974517565756572090a0364626f10012801');
INSERT INTO parley_fixture.state VALUES (65548, 2, '\x088c800410051a0561756469747a1c0a110a0364626f120a41756469745175657565120744454641554c54');
INSERT INTO parley_fixture.state VALUES (65549, 2, '\x088d80041a056175646974b201670a1908051a067061726c6579520d0a0911010000000000000010010a1d0881800410051a0a4175646974517565756572090a0364626f100128010a2b0882800410051a0561756469747a1c0a110a0364626f120a41756469745175657565120744454641554c54');
INSERT INTO parley_fixture.state VALUES (6, 1, '\x088e8004');
INSERT INTO parley_fixture.state VALUES (1, 1, '\x08818008');
INSERT INTO parley_fixture.state VALUES (7, 1, '\x08818004');
INSERT INTO parley_fixture.state VALUES (9, 1, '\x08818004');
INSERT INTO parley_fixture.state VALUES (1, 11, '\x0a1209020000000000000011020000000000000010051a056175646974220e0a05737461746512055554462d382880a8aff4ac34');
INSERT INTO parley_fixture.state VALUES (2, 1, '\x08818008');
INSERT INTO parley_fixture.state VALUES (3, 1, '\x08818008');
INSERT INTO parley_fixture.state VALUES (65537, 6, '\x088380042080a8aff4ac342a270a0744454641554c5412055554462d38188180042004320f0a0674656e616e7412056e6f727468');
INSERT INTO parley_fixture.state VALUES (10, 1, '\x08818004');
INSERT INTO parley_fixture.state VALUES (1, 12, '\x0a1209223484312619aafa11c1eb0e82367ffae21880e0c89dad34');
INSERT INTO parley_fixture.state VALUES (65538, 10, '\x0a12094e8df8e09188328f1102000100000000801080858bf6ac341a160a0744454641554c5412055554462d3818828004200722190805120561756469741a0744454641554c5422056175646974');
INSERT INTO parley_fixture.state VALUES (1, 9, '\x0a1209030000000000000011030000000000000010052080a8aff4ac34');
INSERT INTO parley_fixture.state VALUES (65537, 4, '\x0a1209ef43d317d8bdaa5e11df10392cc1b4a385121209ac4bb304bcb0573d1114aa3cf3de2a65ad1a1209020000000000000011020000000000000020012805320561756469743a0744454641554c544205617564697458056080a8aff4ac346898a0aff4ec72');
INSERT INTO parley_fixture.state VALUES (65539, 4, '\x0a12094e8df8e09188328f1103000100000000801212094e8df8e09188328f1103000100000000801a12094e8df8e09188328f1103000100000000802805320561756469743a0744454641554c54420561756469744a1209e9419f27ee59649011c974792f0e944eb658056080a8aff4ac346898a0aff4ec72820100');


--
-- Name: bodies bodies_pkey; Type: CONSTRAINT; Schema: parley_fixture; Owner: -
--

ALTER TABLE ONLY parley_fixture.bodies
    ADD CONSTRAINT bodies_pkey PRIMARY KEY (id);


--
-- Name: instance instance_pkey; Type: CONSTRAINT; Schema: parley_fixture; Owner: -
--

ALTER TABLE ONLY parley_fixture.instance
    ADD CONSTRAINT instance_pkey PRIMARY KEY (singleton);


--
-- Name: lease lease_pkey; Type: CONSTRAINT; Schema: parley_fixture; Owner: -
--

ALTER TABLE ONLY parley_fixture.lease
    ADD CONSTRAINT lease_pkey PRIMARY KEY (singleton);


--
-- Name: managers managers_pkey; Type: CONSTRAINT; Schema: parley_fixture; Owner: -
--

ALTER TABLE ONLY parley_fixture.managers
    ADD CONSTRAINT managers_pkey PRIMARY KEY (name);


--
-- Name: members members_name_key; Type: CONSTRAINT; Schema: parley_fixture; Owner: -
--

ALTER TABLE ONLY parley_fixture.members
    ADD CONSTRAINT members_name_key UNIQUE (name);


--
-- Name: members members_pkey; Type: CONSTRAINT; Schema: parley_fixture; Owner: -
--

ALTER TABLE ONLY parley_fixture.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (id);


--
-- Name: state state_pkey; Type: CONSTRAINT; Schema: parley_fixture; Owner: -
--

ALTER TABLE ONLY parley_fixture.state
    ADD CONSTRAINT state_pkey PRIMARY KEY (kind, key);


--
-- PostgreSQL database dump complete
--


