ALTER FUNCTION calling_table RENAME TO enrolled_table;

-- The version of the latest RunTwice that has opened the room.
CREATE FUNCTION room_version() RETURNS text LANGUAGE sql STABLE AS $$
    SELECT value FROM local WHERE name = 'version'
$$;

-- Every function that sends or fetches asks this. Each release shows the words of an RT003 as they are.
CREATE FUNCTION calling_table() RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    its_version text := (SELECT version FROM room_tables WHERE role = session_user);
BEGIN
    PERFORM enrolled_table();
    IF its_version IS DISTINCT FROM room_version() THEN
        RAISE EXCEPTION 'The room runs RunTwice %, and this table does not. Hands are kept here until both do',
            room_version() USING ERRCODE = 'RT003';
    END IF;
    RETURN session_user;
END $$;

-- An open podium notes the time every few seconds, for as long as it can watch for calls and write.
CREATE FUNCTION podium_is_on() RETURNS boolean LANGUAGE sql AS $$
    SELECT EXISTS (
        SELECT FROM local WHERE name = 'heartbeat'
        AND abs(extract(epoch FROM clock_timestamp() - CASE name WHEN 'heartbeat' THEN value::timestamptz END)) < 15
    )
$$;

-- The position of the last entry that the room has written for the table with this role to fetch.
CREATE FUNCTION last_word_to(its_role text) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT coalesce(max((SELECT position FROM entries WHERE station = chain ORDER BY sequence DESC LIMIT 1)), 0)
    FROM (SELECT unnest(authorities()) UNION ALL SELECT station FROM claims WHERE role = its_role AND is_desk) own (chain)
$$;

REVOKE ALL ON FUNCTION room_version, calling_table, podium_is_on, last_word_to FROM PUBLIC;

-- The greeting asks this before a stable function can see the version that it has just noted.
CREATE OR REPLACE FUNCTION stations_for_table() RETURNS SETOF text LANGUAGE sql STABLE AS $$
    SELECT unnest(authorities()) UNION ALL SELECT station FROM claims WHERE role = (SELECT enrolled_table())
$$;

-- A table of another version is noted, so that the podium can name it, and is offered nothing.
CREATE OR REPLACE FUNCTION table_hello(its_version text, its_clock bigint) RETURNS json
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller text := enrolled_table();
    moment numeric := extract(epoch FROM clock_timestamp());
    about jsonb;
BEGIN
    UPDATE room_tables SET last_contact = moment * 1000000, clock_ahead = its_clock - moment, version = left(its_version, 40)
        WHERE role = caller
        RETURNING jsonb_build_object(
            'name', name, 'unsent', unsent, 'trouble', trouble, 'stations', stations, 'is_copied', copied = verifier,
            'unheard', nullif(last_word_to(caller), heard)
        ) INTO about;
    about := about || jsonb_build_object('version', room_version(), 'authorities', authorities());
    IF its_version IS DISTINCT FROM room_version() THEN
        RETURN about || '{"heads": [], "extensions": [], "holds": [], "pins": ""}';
    END IF;
    RETURN about || jsonb_build_object(
        'heads', ARRAY(SELECT json_build_array(chain, sequence, digest) FROM stations_for_table() s, heads_of(s))
            || ARRAY(SELECT json_build_array(chain, sequence, digest) FROM stations_for_table() s, heads_of('ext:' || s)),
        'holds', ARRAY(
            SELECT DISTINCT held FROM inbox i JOIN claims c ON c.station = base_of(i.station)
            WHERE role = caller AND held <> ''
        ),
        'own', ARRAY(SELECT station FROM claims WHERE role = caller),
        'held_up', ARRAY(SELECT DISTINCT i.station FROM inbox i JOIN claims USING (station) WHERE role = caller AND held <> ''),
        'left_out', ARRAY(
            SELECT json_build_array(i.station, sequence, digest) FROM inbox i JOIN claims c ON c.station = base_of(i.station)
            WHERE role = caller AND held = 'left-out'
        ),
        'set_aside', ARRAY(
            SELECT json_build_array(split_part(e.station, '~', 1), sequence, digest)
            FROM entries e JOIN claims c ON c.station = base_of(split_part(e.station, '~', 1))
            WHERE role = caller AND hand_id IS NULL AND kind = 'no-effect' ORDER BY position
        ),
        'podium_is_on', podium_is_on(),
        'unchecked', (
            SELECT count(*) FROM inbox i JOIN claims c ON c.station = base_of(i.station)
            WHERE role = caller AND held IS NULL
        ),
        'pins', (
            SELECT encode(sha256(convert_to(string_agg(hash, '' ORDER BY hash COLLATE "C"), 'UTF8')), 'hex')
            FROM pins_for_tables()
        ),
        'clock', moment,
        'time_zone', (SELECT value FROM local WHERE name = 'time zone')
    );
END $$;

DROP FUNCTION greeting;

CREATE OR REPLACE FUNCTION table_report(its_unsent bigint, its_trouble text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller text := enrolled_table();
BEGIN
    UPDATE room_tables SET unsent = greatest(its_unsent, 0), trouble = left(its_trouble, 40) WHERE role = caller;
END $$;

CREATE FUNCTION table_has_heard(last_word bigint) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller text := calling_table();
BEGIN
    UPDATE room_tables SET heard = last_word WHERE role = caller;
END $$;

-- Shows the podium the hands on which a table has called the floor, ahead of whatever it has yet to send.
CREATE FUNCTION table_call(ids text[], bodies bytea[]) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller text := calling_table();
BEGIN
    PERFORM FROM room_tables WHERE role = caller FOR UPDATE;  -- a window and a command may sync at once
    DELETE FROM calls_ahead WHERE role = caller;
    INSERT INTO calls_ahead (role, id, digest, body, heard)
        SELECT caller, sent.id, encode(sha256(sent.body), 'hex'), sent.body, extract(epoch FROM clock_timestamp()) * 1000000
        FROM unnest(ids, bodies) AS sent (id, body) WHERE NOT EXISTS (SELECT FROM entries e WHERE e.id = sent.id);
    IF FOUND THEN
        NOTIFY podium;
    END IF;
END $$;

CREATE FUNCTION table_writes_as(its_station text, has_a_copy boolean) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller text := calling_table();
BEGIN
    UPDATE room_tables SET stations = right(stations || ' ' || its_station, 1800)
        WHERE role = caller AND strpos(stations, its_station) = 0;
    UPDATE room_tables SET copied = verifier WHERE role = caller AND has_a_copy;
END $$;

-- A table may now also give back the room's rulings on its hands. The room takes in only those that bear its mark.
CREATE OR REPLACE FUNCTION table_send(wanted text, bodies bytea[], patrons text[]) RETURNS integer
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    base text := base_of(wanted);
    given record;
    entry record;
    hash text;
    added integer := 0;
BEGIN
    -- A new station is the caller's, unless it is the room's own or was imported. With the room's code, it is for rulings.
    INSERT INTO claims SELECT base, calling_table(), EXISTS (SELECT FROM unnest(authorities()) a WHERE left(a, 4) = left(base, 4))
        WHERE base ~ '^[A-Z0-9]{4}-[0-9a-f]{12}$' AND base <> ALL (authorities())
        AND NOT EXISTS (SELECT FROM local WHERE starts_with(name, 'desk ') AND value = base)
        AND NOT EXISTS (SELECT FROM entries WHERE station IN (base, 'ext:' || base))
        ON CONFLICT DO NOTHING;
    -- One sender at a time, so that a station's entries become visible in the order of their arrival.
    PERFORM FROM claims WHERE station = base AND role = calling_table() FOR UPDATE;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'That chain is not this table''s' USING ERRCODE = 'RT002';
    END IF;

    FOR given IN SELECT * FROM unnest(bodies, patrons) AS each (body, patron) LOOP
        -- PostgreSQL's JSON has no room for a NUL.
        SELECT * INTO entry FROM json_to_record(replace(convert_from(given.body, 'UTF8'), '\u0000', '\u0020')::json)
            AS envelope (station text, sequence bigint, previous text, id text);
        hash := encode(sha256(given.body), 'hex');
        IF entry.station IS DISTINCT FROM wanted THEN
            RAISE EXCEPTION 'That chain is not this table''s' USING ERRCODE = 'RT002';
        END IF;
        CONTINUE WHEN has_arrived(wanted, entry.sequence, hash);
        IF (entry.sequence = 1 AND entry.previous = repeat('0', 64)
            OR has_arrived(wanted, entry.sequence - 1, entry.previous)) IS NOT TRUE THEN
            RAISE EXCEPTION 'Entry % follows from none that the room has', entry.sequence USING ERRCODE = 'RT003';
        END IF;
        INSERT INTO inbox (station, sequence, previous, digest, body, dispute, patron, sent)
            VALUES (wanted, entry.sequence, entry.previous, hash, given.body,
                    CASE WHEN given.patron IS NOT NULL THEN entry.id END, given.patron, extract(epoch FROM clock_timestamp()) * 1000000);
        added := added + 1;
    END LOOP;
    RETURN added;
END $$;
