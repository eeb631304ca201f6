-- `keeping` is 0 for a verdict alone, 1 for a sealed password and 2 for a readable one. Unless
-- `sealed` is empty, it holds the reason, the guesses and any password, under the hash's own key.
ALTER TABLE recovered ADD COLUMN sealed BLOB NOT NULL DEFAULT x'';
ALTER TABLE recovered ADD COLUMN keeping INTEGER NOT NULL DEFAULT 0;
UPDATE recovered SET keeping = 2 WHERE password NOT NULL;

-- Progress counts only while the hash's scheme has this revision.
ALTER TABLE progress ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;

-- Whether `origins` also has the parts of the file's LM and bigcrypt hashes.
ALTER TABLE files ADD COLUMN lists_parts INTEGER NOT NULL DEFAULT 0;

-- The whole arguments and their fingerprint, where `arguments` has placeholders.
ALTER TABLE runs ADD COLUMN sealed BLOB;

-- `names` is an envelope of the accounts' names. `guesses` is the number that was asked for, if any.
ALTER TABLE audits ADD COLUMN salt BLOB NOT NULL DEFAULT x'';
ALTER TABLE audits ADD COLUMN names BLOB NOT NULL DEFAULT x'';
ALTER TABLE audits ADD COLUMN guesses INTEGER;

-- An account in an audit. `name` is a salted digest of its name, and `entry` of that and its hash.
CREATE TABLE traces (
    audit INTEGER NOT NULL REFERENCES audits ON DELETE CASCADE,
    number INTEGER NOT NULL,
    name INTEGER,
    entry INTEGER NOT NULL,
    status TEXT NOT NULL,
    PRIMARY KEY (audit, number)
) STRICT, WITHOUT ROWID;

-- Counts each `forget`, so that a run that is still going notices.
CREATE TABLE erasures (count INTEGER NOT NULL) STRICT;
INSERT INTO erasures VALUES (0);

CREATE INDEX audits_by_file ON audits (file);
