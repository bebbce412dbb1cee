-- The record. Rows are only ever added.

CREATE TABLE records (
  id INTEGER PRIMARY KEY,
  digest TEXT NOT NULL,
  -- Canonical JSON, whose SHA-256 is the digest. The other columns are read from it and take no space.
  entry TEXT NOT NULL,
  repository_id INTEGER AS (json_extract(entry, '$.repositoryId')),
  pr INTEGER AS (json_extract(entry, '$.pr')),
  seq INTEGER AS (json_extract(entry, '$.seq')),
  at TEXT AS (json_extract(entry, '$.at')),
  kind TEXT AS (json_extract(entry, '$.kind')),
  verdict TEXT AS (json_extract(entry, '$.verdict'))
);
CREATE UNIQUE INDEX records_by_pull ON records (repository_id, pr, seq);

-- Texts by their SHA-256: deflated, and cut into parts that fit in a row.
CREATE TABLE blobs (
  digest TEXT NOT NULL,
  part INTEGER NOT NULL,
  bytes BLOB NOT NULL,
  PRIMARY KEY (digest, part)
);

CREATE TRIGGER records_never_change BEFORE UPDATE ON records
BEGIN
  SELECT RAISE(ABORT, 'records are append-only');
END;

CREATE TRIGGER records_never_go BEFORE DELETE ON records
BEGIN
  SELECT RAISE(ABORT, 'records are append-only');
END;

CREATE TRIGGER blobs_never_change BEFORE UPDATE ON blobs
BEGIN
  SELECT RAISE(ABORT, 'blobs are append-only');
END;

CREATE TRIGGER blobs_never_go BEFORE DELETE ON blobs
BEGIN
  SELECT RAISE(ABORT, 'blobs are append-only');
END;
