-- Each station has an extension chain, named ext:STATION, for entries that RunTwice 0.1.0 cannot read. It belongs to
-- whoever the station does. A table of that version fetches only what 'heads' lists, so it never meets one.

CREATE FUNCTION base_of(station text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT regexp_replace(station, '^ext:', '')
$$;
REVOKE ALL ON FUNCTION base_of FROM PUBLIC;

CREATE OR REPLACE FUNCTION table_hello(its_version text, its_clock bigint) RETURNS json
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    moment numeric := extract(epoch FROM clock_timestamp());
BEGIN
    UPDATE room_tables SET last_contact = moment * 1000000, clock_ahead = its_clock - moment, version = left(its_version, 40)
        WHERE role = calling_table();
    RETURN json_build_object(
        'authorities', authorities(),
        'heads', ARRAY(SELECT json_build_array(chain, sequence, digest) FROM stations_for_table() s, heads_of(s)),
        'extensions', ARRAY(SELECT json_build_array(chain, sequence, digest) FROM stations_for_table() s, heads_of('ext:' || s)),
        'holds', ARRAY(
            SELECT DISTINCT held FROM inbox i JOIN claims c ON c.station = base_of(i.station)
            WHERE role = calling_table() AND held <> ''
        ),
        'pins', (SELECT encode(sha256(convert_to(string_agg(hash, '' ORDER BY hash COLLATE "C"), 'UTF8')), 'hex') FROM pins)
    );
END $$;

CREATE OR REPLACE FUNCTION table_send(wanted text, bodies bytea[], patrons text[]) RETURNS integer
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    base text := base_of(wanted);
    sent record;
    entry record;
    hash text;
    added integer := 0;
BEGIN
    -- A new station is the caller's, unless it would pass for the room's or for one that was imported.
    INSERT INTO claims SELECT base, calling_table(), false
        WHERE base ~ '^[A-Z0-9]{4}-[0-9a-f]{12}$'
        AND NOT EXISTS (SELECT FROM unnest(authorities()) a WHERE left(a, 4) = left(base, 4))
        AND NOT EXISTS (SELECT FROM entries WHERE station IN (base, 'ext:' || base))
        ON CONFLICT DO NOTHING;
    -- One sender at a time, so that a station's entries become visible in the order of their arrival.
    PERFORM FROM claims WHERE station = base AND role = calling_table() AND NOT is_desk FOR UPDATE;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'That chain is not this table''s' USING ERRCODE = 'RT002';
    END IF;

    FOR sent IN SELECT * FROM unnest(bodies, patrons) AS each (body, patron) LOOP
        -- PostgreSQL's JSON has no room for a NUL.
        SELECT * INTO entry FROM json_to_record(replace(convert_from(sent.body, 'UTF8'), '\u0000', '\u0020')::json)
            AS envelope (station text, sequence bigint, previous text, id text);
        hash := encode(sha256(sent.body), 'hex');
        IF entry.station IS DISTINCT FROM wanted THEN
            RAISE EXCEPTION 'That chain is not this table''s' USING ERRCODE = 'RT002';
        END IF;
        CONTINUE WHEN has_arrived(wanted, entry.sequence, hash);
        IF (entry.sequence = 1 AND entry.previous = repeat('0', 64)
            OR has_arrived(wanted, entry.sequence - 1, entry.previous)) IS NOT TRUE THEN
            RAISE EXCEPTION 'Entry % follows from none that the room has', entry.sequence USING ERRCODE = 'RT003';
        END IF;
        INSERT INTO inbox (station, sequence, previous, digest, body, dispute, patron)
            VALUES (wanted, entry.sequence, entry.previous, hash, sent.body,
                    CASE WHEN sent.patron IS NOT NULL THEN entry.id END, sent.patron);
        added := added + 1;
    END LOOP;
    RETURN added;
END $$;

CREATE OR REPLACE FUNCTION table_fetch(chain text, after bigint, most integer) RETURNS SETOF bytea
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    PERFORM calling_table();
    IF NOT EXISTS (SELECT FROM stations_for_table() s WHERE s = base_of(split_part(chain, '~', 1))) THEN
        RAISE EXCEPTION 'That chain is not this table''s' USING ERRCODE = 'RT002';
    END IF;
    RETURN QUERY SELECT body FROM entries WHERE station = chain AND sequence > after ORDER BY sequence LIMIT most;
END $$;
