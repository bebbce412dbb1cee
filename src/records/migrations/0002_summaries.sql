-- What the dashboard reads. Triggers derive it from each new record, so a repeated copy counts nothing twice.

CREATE TABLE repositories (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL COLLATE NOCASE,
  -- The time of the latest record with that name.
  named_at TEXT NOT NULL
);
CREATE INDEX repositories_by_name ON repositories (name, named_at);

CREATE TABLE pulls (
  repository_id INTEGER NOT NULL,
  pr INTEGER NOT NULL,
  -- The end of the chain.
  seq INTEGER NOT NULL,
  digest TEXT NOT NULL,
  title TEXT NOT NULL DEFAULT '',
  -- Since when it has been open, ready and PENDING.
  waiting_since TEXT,
  PRIMARY KEY (repository_id, pr)
) WITHOUT ROWID;
CREATE INDEX pulls_waiting ON pulls (waiting_since, repository_id) WHERE waiting_since IS NOT NULL;

-- A record under each label that it is looked up by: verdict, verdict:REJECTED, signer:LOGIN, check:ID,
-- override, unapproved-merge.
CREATE TABLE labels (
  label TEXT NOT NULL,
  at TEXT NOT NULL,
  record_id INTEGER NOT NULL,
  repository_id INTEGER NOT NULL,
  PRIMARY KEY (label, at, record_id)
) WITHOUT ROWID;

-- Daily counts of verdict:REJECTED, check:ID (rejections), within:SECONDS, override, merge, unapproved-merge.
CREATE TABLE tallies (
  repository_id INTEGER NOT NULL,
  day TEXT NOT NULL,
  name TEXT NOT NULL,
  count INTEGER NOT NULL DEFAULT 1,
  PRIMARY KEY (repository_id, day, name)
) WITHOUT ROWID;

CREATE TRIGGER summarize_record AFTER INSERT ON records
BEGIN
  INSERT INTO repositories (id, name, named_at)
    VALUES (NEW.repository_id, json_extract(NEW.entry, '$.repository'), NEW.at)
    ON CONFLICT DO UPDATE SET name = excluded.name, named_at = excluded.named_at
    WHERE excluded.named_at >= named_at;
  INSERT INTO pulls (repository_id, pr, seq, digest) VALUES (NEW.repository_id, NEW.pr, NEW.seq, NEW.digest)
    ON CONFLICT DO UPDATE SET seq = excluded.seq, digest = excluded.digest;
  UPDATE pulls
    SET title = coalesce(json_extract(NEW.entry, '$.title'), title),
      waiting_since = iif(
        NEW.kind = 'verdict' AND NEW.verdict = 'PENDING' AND NOT json_extract(NEW.entry, '$.draft'),
        coalesce(waiting_since, NEW.at),
        NULL
      )
    WHERE repository_id = NEW.repository_id AND pr = NEW.pr AND NEW.kind IN ('verdict', 'merge', 'close');
END;

CREATE TRIGGER summarize_verdict AFTER INSERT ON records WHEN NEW.kind = 'verdict'
BEGIN
  INSERT INTO labels (label, at, record_id, repository_id)
    SELECT label, NEW.at, NEW.id, NEW.repository_id FROM (
      SELECT 'verdict' AS label
      UNION SELECT 'verdict:' || NEW.verdict
      UNION SELECT 'signer:' || lower(value) FROM json_each(NEW.entry, '$.signers')
      UNION SELECT 'check:' || value FROM json_each(NEW.entry, '$.blocking')
    );
  INSERT INTO tallies (repository_id, day, name)
    SELECT NEW.repository_id, substr(NEW.at, 1, 10), name FROM (
      SELECT 'verdict:' || NEW.verdict AS name
      UNION SELECT 'check:' || value FROM json_each(NEW.entry, '$.blocking') WHERE NEW.verdict = 'REJECTED'
      UNION SELECT 'within:' || min(value) FROM json_each('[2, 10, 60, 600, 3600, 1000000000]')
        WHERE value >= json_extract(NEW.entry, '$.secondsToVerdict')
    ) WHERE name IS NOT NULL
    ON CONFLICT DO UPDATE SET count = count + 1;
END;

CREATE TRIGGER summarize_exception AFTER INSERT ON records WHEN NEW.kind IN ('override', 'merge')
BEGIN
  INSERT INTO labels (label, at, record_id, repository_id)
    SELECT iif(NEW.kind = 'merge', 'unapproved-merge', 'override'), NEW.at, NEW.id, NEW.repository_id
    WHERE coalesce(NEW.verdict, '') NOT IN ('APPROVED', 'NOT REQUIRED');
  INSERT INTO tallies (repository_id, day, name)
    SELECT NEW.repository_id, substr(NEW.at, 1, 10), name FROM (
      SELECT NEW.kind AS name
      UNION SELECT 'unapproved-merge'
        WHERE NEW.kind = 'merge' AND coalesce(NEW.verdict, '') NOT IN ('APPROVED', 'NOT REQUIRED')
    ) WHERE name IS NOT NULL
    ON CONFLICT DO UPDATE SET count = count + 1;
END;
