-- What only PostgreSQL needs: its append-only trigger, and the functions through which a table reaches the room.
-- A table's role has no privilege on any table. It can only call the table_* functions, which run as the ledger's
-- owner and know their caller by session_user.

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'The ledger is append-only';
END $$;

CREATE TRIGGER entries_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON entries
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
ALTER TABLE entries ENABLE ALWAYS TRIGGER entries_no_change;


CREATE FUNCTION calling_table() RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM room_tables WHERE role = session_user AND verifier IS NOT NULL) THEN
        RAISE EXCEPTION 'This is not an enrolled table' USING ERRCODE = 'RT001';
    END IF;
    RETURN session_user;
END $$;

-- The stations on which the room has written its staff, rules and settings. The last is the present one.
CREATE FUNCTION authorities() RETURNS text[] LANGUAGE sql STABLE AS $$
    SELECT string_to_array(value, ' ') FROM local WHERE name = 'authority'
$$;

-- The stations that come down to the calling table.
CREATE FUNCTION stations_for_table() RETURNS SETOF text LANGUAGE sql STABLE AS $$
    SELECT unnest(authorities()) UNION ALL SELECT station FROM claims WHERE role = calling_table()
$$;

-- The last entry of a station's chain and of each branch, which is named station~digest.
CREATE FUNCTION heads_of(wanted text) RETURNS TABLE (chain text, sequence bigint, digest text)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    chain := wanted;
    WHILE split_part(chain, '~', 1) = wanted LOOP
        RETURN QUERY SELECT e.station, e.sequence, e.digest FROM entries e
            WHERE e.station = chain ORDER BY e.sequence DESC LIMIT 1;
        chain := (SELECT min(e.station) FROM entries e WHERE e.station > chain);
    END LOOP;
END $$;

CREATE FUNCTION has_arrived(wanted text, place bigint, hash text) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM inbox WHERE station = wanted AND sequence = place AND digest = hash)
        OR EXISTS (
            SELECT FROM heads_of(wanted) h
            WHERE (SELECT e.digest FROM entries e WHERE e.station = h.chain AND e.sequence = place) = hash
        );
END $$;

REVOKE ALL ON FUNCTION calling_table, authorities, stations_for_table, heads_of, has_arrived FROM PUBLIC;


-- Notes the contact, and says where the room stands.
CREATE FUNCTION table_hello(its_version text, its_clock bigint) RETURNS json
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    moment numeric := extract(epoch FROM clock_timestamp());
BEGIN
    UPDATE room_tables SET last_contact = moment * 1000000, clock_ahead = its_clock - moment, version = left(its_version, 40)
        WHERE role = calling_table();
    RETURN json_build_object(
        'authorities', authorities(),
        'heads', ARRAY(SELECT json_build_array(chain, sequence, digest) FROM stations_for_table() s, heads_of(s)),
        'holds', ARRAY(SELECT DISTINCT held FROM inbox JOIN claims USING (station) WHERE role = calling_table() AND held <> ''),
        'pins', (SELECT encode(sha256(convert_to(string_agg(hash, '' ORDER BY hash COLLATE "C"), 'UTF8')), 'hex') FROM pins)
    );
END $$;

CREATE FUNCTION table_has_sent(wanted text, place bigint, hash text) RETURNS boolean
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    PERFORM calling_table();
    RETURN has_arrived(wanted, place, hash);
END $$;

-- How far a station's chain has come here, and whether it has forked or shares its code with another station.
CREATE FUNCTION table_standing(wanted text, OUT furthest bigint, OUT forked boolean, OUT shares_code boolean)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    PERFORM calling_table();
    furthest := coalesce((SELECT max(sequence) FROM heads_of(wanted)), 0);
    forked := EXISTS (
        SELECT FROM inbox i WHERE station = wanted
        AND (SELECT e.digest FROM entries e WHERE e.station = wanted AND e.sequence = i.sequence) <> i.digest
    ) OR EXISTS (
        SELECT FROM inbox WHERE station = wanted GROUP BY sequence HAVING count(*) > 1
    );
    shares_code := EXISTS (
        SELECT FROM (SELECT station FROM claims UNION ALL SELECT unnest(authorities())) known
        WHERE station <> wanted AND split_part(station, '-', 1) = split_part(wanted, '-', 1)
    );
    furthest := greatest(furthest, (SELECT max(sequence) FROM inbox WHERE station = wanted));
END $$;

-- Puts entries of the caller's own station in the inbox, each linked to one that is already here.
CREATE FUNCTION table_send(wanted text, bodies bytea[], patrons text[]) RETURNS integer
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    sent record;
    entry record;
    hash text;
    added integer := 0;
BEGIN
    -- A new station is the caller's, unless it would pass for the room's or for one that was imported.
    INSERT INTO claims SELECT wanted, calling_table(), false
        WHERE wanted ~ '^[A-Z0-9]{4}-[0-9a-f]{12}$'
        AND NOT EXISTS (SELECT FROM unnest(authorities()) a WHERE left(a, 4) = left(wanted, 4))
        AND NOT EXISTS (SELECT FROM entries WHERE station = wanted)
        ON CONFLICT DO NOTHING;
    -- One sender at a time, so that a station's entries become visible in the order of their arrival.
    PERFORM FROM claims WHERE station = wanted AND role = calling_table() AND NOT is_desk FOR UPDATE;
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

CREATE FUNCTION table_fetch(chain text, after bigint, most integer) RETURNS SETOF bytea
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    PERFORM calling_table();
    IF NOT EXISTS (SELECT FROM stations_for_table() s WHERE s = split_part(chain, '~', 1)) THEN
        RAISE EXCEPTION 'That chain is not this table''s' USING ERRCODE = 'RT002';
    END IF;
    RETURN QUERY SELECT body FROM entries WHERE station = chain AND sequence > after ORDER BY sequence LIMIT most;
END $$;

CREATE FUNCTION table_pins() RETURNS TABLE (person text, hash text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    PERFORM calling_table();
    RETURN QUERY SELECT p.person, p.hash FROM pins p;
END $$;
