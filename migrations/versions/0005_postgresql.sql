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

REVOKE ALL ON FUNCTION room_version, calling_table FROM PUBLIC;

-- The greeting asks this before a stable function can see the version that it has just noted.
CREATE OR REPLACE FUNCTION stations_for_table() RETURNS SETOF text LANGUAGE sql STABLE AS $$
    SELECT unnest(authorities()) UNION ALL SELECT station FROM claims WHERE role = enrolled_table()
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
        RETURNING jsonb_build_object('name', name, 'unsent', unsent, 'trouble', trouble) INTO about;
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
