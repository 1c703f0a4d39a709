-- The greeting now also names the table, and repeats its last report.
ALTER FUNCTION table_hello RENAME TO greeting;
REVOKE ALL ON FUNCTION greeting FROM PUBLIC;

CREATE FUNCTION table_hello(its_version text, its_clock bigint) RETURNS json
LANGUAGE sql SECURITY DEFINER SET search_path = public, pg_temp AS $$
    SELECT (greeting(its_version, its_clock)::jsonb || coalesce((
        SELECT jsonb_build_object('name', name, 'unsent', unsent, 'trouble', trouble)
        FROM room_tables WHERE role = session_user
    ), '{}'))::json
$$;

CREATE FUNCTION table_report(its_unsent bigint, its_trouble text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    caller text := calling_table();
BEGIN
    UPDATE room_tables SET unsent = greatest(its_unsent, 0), trouble = left(its_trouble, 40) WHERE role = caller;
END $$;

-- An invitation's code signs in as a role of its own, which can call only the two invitation_* functions. A table
-- that never heard the answer may ask again, with the verifier that it gave before.
CREATE FUNCTION calling_invitation(its_verifier text) RETURNS invitations LANGUAGE plpgsql AS $$
DECLARE
    invited invitations;
BEGIN
    SELECT * INTO invited FROM invitations WHERE role = session_user FOR UPDATE;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'There is no such invitation' USING ERRCODE = 'RT004';
    ELSIF invited.verifier IS NOT NULL AND invited.verifier IS DISTINCT FROM its_verifier THEN
        RAISE EXCEPTION 'The invitation has been used' USING ERRCODE = 'RT005';
    ELSIF invited.verifier IS NULL AND invited.expires < extract(epoch FROM clock_timestamp()) * 1000000 THEN
        RAISE EXCEPTION 'The invitation has expired' USING ERRCODE = 'RT006';
    END IF;
    RETURN invited;
END $$;

REVOKE ALL ON FUNCTION calling_invitation FROM PUBLIC;

-- All that a ledger must know to tell whether it can be this table's.
CREATE FUNCTION invitation_terms(its_verifier text, its_stations text[]) RETURNS json
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    invited invitations := calling_invitation(its_verifier);
BEGIN
    RETURN json_build_object(
        'name', invited.name,
        'role', invited.table_role,
        'options', invited.options::json,
        'certificate', invited.certificate,
        'authorities', authorities(),
        'has_staff', EXISTS (SELECT FROM pins),
        'codes', ARRAY(SELECT DISTINCT left(station, 4) FROM claims),
        'others', (
            SELECT coalesce(json_object_agg(station, name), '{}') FROM claims JOIN room_tables USING (role)
            WHERE station = ANY (its_stations) AND role <> invited.table_role
        ),
        'own', ARRAY(SELECT station FROM claims WHERE role = invited.table_role)
    );
END $$;

CREATE FUNCTION invitation_accept(its_verifier text, its_station text, its_chains text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    invited invitations := calling_invitation(its_verifier);
BEGIN
    IF (starts_with(its_verifier, 'SCRAM-SHA-256$') AND length(its_verifier) < 200 AND length(its_chains) < 100000
        AND its_station ~ '^[A-Z0-9]{4}-[0-9a-f]{12}$'
        AND NOT EXISTS (SELECT FROM unnest(authorities()) a WHERE left(a, 4) = left(its_station, 4))
        AND NOT EXISTS (SELECT FROM entries WHERE station IN (its_station, 'ext:' || its_station))) IS NOT TRUE THEN
        RAISE EXCEPTION 'That is no way to accept an invitation' USING ERRCODE = 'RT003';
    END IF;
    IF invited.verifier IS NULL THEN
        UPDATE invitations SET verifier = its_verifier, brought = its_chains WHERE role = invited.role;
        INSERT INTO room_tables (role, name, verifier) VALUES (invited.table_role, invited.name, its_verifier)
            ON CONFLICT (role) DO UPDATE SET verifier = excluded.verifier;
        EXECUTE format('ALTER ROLE %I LOGIN PASSWORD %L', invited.table_role, its_verifier);
        INSERT INTO claims VALUES (its_station, invited.table_role, false);
    END IF;
END $$;
