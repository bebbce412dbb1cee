-- Sessions that were signed out, until their cookies would have expired anyway.
CREATE TABLE ended_sessions (
  -- The SHA-256 of the session's token.
  digest TEXT PRIMARY KEY,
  until TEXT NOT NULL
) WITHOUT ROWID;
