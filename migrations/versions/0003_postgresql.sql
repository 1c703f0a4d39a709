-- The PIN hashes that tables may hold: those of the people who sign at tables, by the room's last entry on each.
-- Person.signs_at_tables says the same in Python.
CREATE FUNCTION pins_for_tables() RETURNS TABLE (person text, hash text) LANGUAGE sql STABLE AS $$
    WITH changes AS MATERIALIZED (
        SELECT position, convert_from(body, 'UTF8')::json AS entry FROM entries
        WHERE hand_id IS NULL AND kind = 'staff' AND base_of(station) = ANY (authorities())
    ), staff AS (
        SELECT DISTINCT ON (1) entry #>> '{payload,person}' AS person, entry -> 'payload' AS latest FROM changes
        ORDER BY 1, (entry ->> 'revision')::numeric DESC, position DESC
    )
    SELECT person, hash FROM pins JOIN staff USING (person)
    WHERE latest ->> 'active' = 'true' AND latest ->> 'role' <> 'auditor'
        AND latest ->> 'podium_only' IS DISTINCT FROM 'true' AND latest ->> 'pin_expired' IS DISTINCT FROM 'true'
$$;
REVOKE ALL ON FUNCTION pins_for_tables FROM PUBLIC;

CREATE OR REPLACE FUNCTION table_pins() RETURNS TABLE (person text, hash text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    PERFORM calling_table();
    RETURN QUERY SELECT * FROM pins_for_tables();
END $$;

-- It now also gives the server's time, and counts the table's entries that nobody has taken out of the inbox.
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
        'unchecked', (
            SELECT count(*) FROM inbox i JOIN claims c ON c.station = base_of(i.station)
            WHERE role = calling_table() AND held IS NULL
        ),
        'pins', (
            SELECT encode(sha256(convert_to(string_agg(hash, '' ORDER BY hash COLLATE "C"), 'UTF8')), 'hex')
            FROM pins_for_tables()
        ),
        'clock', moment
    );
END $$;
