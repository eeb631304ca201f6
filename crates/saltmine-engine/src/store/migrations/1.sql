-- A hash's `id` is a digest of it, so the store holds no hash that is still secret.

-- `hash` and `password` are null where only the verdict is kept.
CREATE TABLE recovered (
    number INTEGER PRIMARY KEY,
    id BLOB NOT NULL UNIQUE,
    hash TEXT,
    password BLOB,
    reason TEXT NOT NULL,
    guesses INTEGER NOT NULL
) STRICT;

-- The hash withstood every guess before `position`, if those guesses have the fingerprint `proof`.
CREATE TABLE progress (
    id BLOB NOT NULL,
    source TEXT NOT NULL,
    variant INTEGER NOT NULL,
    position INTEGER NOT NULL,
    proof INTEGER NOT NULL,
    PRIMARY KEY (id, source, variant)
) STRICT, WITHOUT ROWID;

CREATE TABLE files (file INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE) STRICT;

-- Every hash that a file has held.
CREATE TABLE origins (
    id BLOB NOT NULL,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    PRIMARY KEY (id, file)
) STRICT, WITHOUT ROWID;

-- Runs that have not finished. `arguments` are joined by zero bytes.
CREATE TABLE runs (
    run INTEGER PRIMARY KEY AUTOINCREMENT,
    folder BLOB NOT NULL,
    arguments BLOB NOT NULL,
    fingerprint INTEGER,
    started INTEGER NOT NULL,
    seconds REAL NOT NULL
) STRICT;

CREATE TABLE run_files (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE
) STRICT;

-- Each file's last two audits. Files that were audited together have one `time`, in microseconds.
CREATE TABLE audits (
    audit INTEGER PRIMARY KEY AUTOINCREMENT,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    time INTEGER NOT NULL
) STRICT;

CREATE TABLE verdicts (
    audit INTEGER NOT NULL REFERENCES audits ON DELETE CASCADE,
    number INTEGER NOT NULL,
    name BLOB,
    id BLOB,
    status TEXT NOT NULL,
    PRIMARY KEY (audit, number)
) STRICT, WITHOUT ROWID;
