-- `keeping` is 0 for a verdict alone, 1 for a sealed password and 2 for a readable one. Unless
-- `sealed` is empty, it holds the reason, the guesses and any password, under the hash's own key.
ALTER TABLE recovered ADD COLUMN sealed BLOB NOT NULL DEFAULT x'';
ALTER TABLE recovered ADD COLUMN keeping INTEGER NOT NULL DEFAULT 0;
UPDATE recovered SET keeping = 2 WHERE password NOT NULL;

-- The rows of `origins` and `progress` become pages, whose `ids` are sorted, from `first` to `last`.
ALTER TABLE origins RENAME TO former_origins;

-- Every hash that a file has held.
CREATE TABLE origins (
    page INTEGER PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    first BLOB NOT NULL,
    last BLOB NOT NULL,
    ids BLOB NOT NULL
) STRICT;

CREATE INDEX origins_by_file ON origins (file);

-- Hashes that were attacked together. `key` is an envelope of what blinds their fingerprints, or empty.
CREATE TABLE cohorts (
    page INTEGER PRIMARY KEY AUTOINCREMENT,
    first BLOB NOT NULL,
    last BLOB NOT NULL,
    key BLOB NOT NULL,
    ids BLOB NOT NULL
) STRICT;

-- `stops` is packed by zstd. For each hash it has a position, a proof and a revision, of 8 bytes each.
CREATE TABLE marks (
    page INTEGER NOT NULL REFERENCES cohorts ON DELETE CASCADE,
    source TEXT NOT NULL,
    variant INTEGER NOT NULL,
    stops BLOB NOT NULL,
    PRIMARY KEY (page, source, variant)
) STRICT;

-- Whether `origins` also has the parts of the file's LM and bigcrypt hashes.
ALTER TABLE files ADD COLUMN lists_parts INTEGER NOT NULL DEFAULT 0;

-- The whole arguments and their fingerprint, where `arguments` has placeholders.
ALTER TABLE runs ADD COLUMN sealed BLOB;

-- `guesses` is the number that was asked for, if any, and `content` a fingerprint of the names and ids.
-- `trend` is JSON: its totals, after those of the audits that led to it. `names` is an envelope.
ALTER TABLE audits ADD COLUMN guesses INTEGER;
ALTER TABLE audits ADD COLUMN content INTEGER NOT NULL DEFAULT 0;
ALTER TABLE audits ADD COLUMN trend TEXT NOT NULL DEFAULT '[]';
ALTER TABLE audits ADD COLUMN salt BLOB NOT NULL DEFAULT x'';
ALTER TABLE audits ADD COLUMN names BLOB NOT NULL DEFAULT x'';

-- An audit's accounts, a page at a time. Each has a salted digest of its name, one of that and its hash, and its status.
CREATE TABLE traces (
    audit INTEGER NOT NULL REFERENCES audits ON DELETE CASCADE,
    page INTEGER NOT NULL,
    entries BLOB NOT NULL,
    PRIMARY KEY (audit, page)
) STRICT;

-- Counts each `forget`, so that a run that is still going notices.
CREATE TABLE erasures (count INTEGER NOT NULL) STRICT;
INSERT INTO erasures VALUES (0);

CREATE INDEX audits_by_file ON audits (file);
