CREATE SCHEMA hippo;
SET LOCAL search_path = hippo;

CREATE TABLE format (version integer NOT NULL);
INSERT INTO format VALUES (1);

CREATE TABLE sessions (
    id text COLLATE "C" PRIMARY KEY, owner text NOT NULL DEFAULT current_user,
    machine text NOT NULL, agent text NOT NULL, parent text, forked_from text COLLATE "C", cwd text,
    project text, -- the team's name for it
    folder text, -- where the project lies on that machine
    branch text, title text, input_tokens bigint NOT NULL, output_tokens bigint NOT NULL,
    task text, started timestamptz, ended timestamptz, turns integer NOT NULL DEFAULT 0,
    changed bigint NOT NULL DEFAULT 0, -- the id of the transaction that last changed it
    scrubbed boolean NOT NULL
);
CREATE TABLE turns (
    session text COLLATE "C", ordinal integer, identity bigint NOT NULL, slot bigint NOT NULL,
    role text NOT NULL, origin text NOT NULL, ts timestamptz NOT NULL,
    text bytea NOT NULL, -- UTF-8, since the type text cannot hold a NUL
    tool_name text, failed boolean NOT NULL, copied boolean NOT NULL, scrubbed boolean NOT NULL,
    mentions text, -- JSON
    PRIMARY KEY (session, ordinal)
);
CREATE INDEX ON turns (identity);
CREATE INDEX ON turns (slot) WHERE scrubbed;

-- Apart from the text, so that a search reads narrow rows.
CREATE TABLE searchable (
    session text COLLATE "C", ordinal integer, prose boolean NOT NULL, ts timestamptz NOT NULL,
    terms tsvector NOT NULL,
    PRIMARY KEY (session, ordinal)
);
ALTER TABLE searchable ALTER terms SET STATISTICS 0;
CREATE INDEX ON searchable USING gin (terms) WITH (gin_pending_list_limit = 1024) WHERE prose;
CREATE INDEX ON searchable USING gin (terms) WITH (gin_pending_list_limit = 1024) WHERE NOT prose;

CREATE TABLE bookmarks (
    owner text DEFAULT current_user, machine text, key text, stamp text NOT NULL,
    state text NOT NULL,
    PRIMARY KEY (owner, machine, key)
);
CREATE TABLE forgotten (
    id text COLLATE "C", owner text DEFAULT current_user, PRIMARY KEY (id, owner)
);
CREATE TABLE dreamt (
    workspace text, session text COLLATE "C", finished text NOT NULL,
    PRIMARY KEY (workspace, session)
);

-- How many turns hold each term; '' counts them all. Writers only add rows to `recent_counts`,
-- so that none waits for another over a common word, and whoever is free folds them in.
CREATE TABLE counts (term text COLLATE "C" PRIMARY KEY, turns bigint NOT NULL);
CREATE TABLE recent_counts (term text COLLATE "C" NOT NULL, turns bigint NOT NULL);
CREATE INDEX ON recent_counts (term);

CREATE FUNCTION count_terms() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = hippo, pg_temp AS $$
BEGIN
    INSERT INTO recent_counts
    SELECT term, count(*) * TG_ARGV[0]::integer
    FROM (SELECT unnest(array_append(tsvector_to_array(terms), '')) AS term FROM touched) AS held
    GROUP BY term;
    RETURN NULL;
END $$;
CREATE TRIGGER added AFTER INSERT ON searchable REFERENCING NEW TABLE AS touched
    EXECUTE FUNCTION count_terms('1');
CREATE TRIGGER removed AFTER DELETE ON searchable REFERENCING OLD TABLE AS touched
    EXECUTE FUNCTION count_terms('-1');

CREATE FUNCTION fold_counts() RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = hippo, pg_temp AS $$
DECLARE
    gone text[];
BEGIN
    IF pg_try_advisory_xact_lock(hashtextextended('hippo counts', 0)) THEN
        WITH moved AS (DELETE FROM recent_counts RETURNING *), folded AS (
            INSERT INTO counts SELECT term, sum(turns) FROM moved GROUP BY term
            ON CONFLICT (term) DO UPDATE SET turns = counts.turns + excluded.turns RETURNING *
        )
        SELECT array_agg(term) INTO gone FROM folded WHERE turns = 0;
        DELETE FROM counts WHERE term = ANY (gone);
    END IF;
END $$;

-- Members read all history and write only their own.
REVOKE ALL ON ALL FUNCTIONS IN SCHEMA hippo FROM PUBLIC;
GRANT EXECUTE ON FUNCTION fold_counts TO hippo_member;
GRANT USAGE ON SCHEMA hippo TO hippo_member;
GRANT SELECT ON ALL TABLES IN SCHEMA hippo TO hippo_member;
GRANT INSERT, UPDATE, DELETE ON sessions, turns, bookmarks, dreamt TO hippo_member;
GRANT INSERT, DELETE ON searchable TO hippo_member;
GRANT INSERT ON forgotten TO hippo_member;

ALTER TABLE bookmarks ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON bookmarks USING (owner = current_user);
DO $$
DECLARE
    name text;
    own text;
BEGIN
    FOREACH name IN ARRAY ARRAY['sessions', 'forgotten', 'turns', 'searchable'] LOOP
        own := CASE WHEN name IN ('sessions', 'forgotten') THEN 'owner = current_user'
            ELSE '(SELECT owner FROM sessions WHERE id = session) = current_user' END;
        EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY', name);
        EXECUTE format('CREATE POLICY team ON %I FOR SELECT USING (true)', name);
        EXECUTE format('CREATE POLICY own ON %I USING (%s)', name, own);
    END LOOP;
END $$;
