-- What the dashboard derives from whole chains and their evaluations, which triggers cannot read.
-- The Worker fills these tables, for earlier records too, and can fill them again from the records alone.

-- The last record of the chain that they take in.
ALTER TABLE pulls ADD COLUMN summarized INTEGER NOT NULL DEFAULT 0;
CREATE INDEX pulls_to_summarize ON pulls (repository_id, pr) WHERE summarized < seq;

CREATE TABLE checks (
  repository_id INTEGER NOT NULL,
  id TEXT NOT NULL,
  title TEXT NOT NULL,
  seen_at TEXT NOT NULL,
  PRIMARY KEY (repository_id, id)
) WITHOUT ROWID;

-- An item of a template, in one wording.
CREATE TABLE items (
  id INTEGER PRIMARY KEY,
  repository_id INTEGER NOT NULL,
  checklist TEXT NOT NULL,
  number INTEGER NOT NULL,
  text TEXT NOT NULL,
  -- A JSON list of the ids of the checks that verify it.
  checks TEXT NOT NULL,
  seen_at TEXT NOT NULL
);
CREATE INDEX items_by_repository ON items (repository_id);

-- One row for each post and signer, however often it was edited or evaluated.
CREATE TABLE signoffs (
  id INTEGER PRIMARY KEY,
  record_id INTEGER NOT NULL,
  repository_id INTEGER NOT NULL,
  at TEXT NOT NULL,
  signer TEXT NOT NULL COLLATE NOCASE,
  -- The last one while it counted.
  verdict TEXT,
  ticks INTEGER NOT NULL,
  false_ticks INTEGER NOT NULL,
  excused INTEGER NOT NULL,
  empty INTEGER NOT NULL,
  overrides INTEGER NOT NULL,
  seconds_to_sign INTEGER,
  -- JSON lists: the ids of the checks that ever blocked it, and the answers that are not plain ticks.
  blocking TEXT NOT NULL,
  remarks TEXT NOT NULL
);
CREATE INDEX signoffs_by_time ON signoffs (at);
CREATE INDEX signoffs_by_signer ON signoffs (signer, at);

CREATE TABLE answers (
  item_id INTEGER NOT NULL,
  at TEXT NOT NULL,
  signoff_id INTEGER NOT NULL,
  -- ticked, excused or empty
  state TEXT NOT NULL,
  found_false INTEGER NOT NULL,
  PRIMARY KEY (item_id, at, signoff_id)
) WITHOUT ROWID;
