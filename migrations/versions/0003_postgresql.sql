CREATE OR REPLACE FUNCTION table_pins() RETURNS TABLE (person text, hash text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    PERFORM calling_table();
    RETURN QUERY SELECT p.person, p.hash FROM pins p;
END $$;
