-- The study format. docs/study-format.md says what each table means; labeling/replies.py adds two.

CREATE TABLE study (
    created TEXT NOT NULL,
    revision INTEGER NOT NULL,        -- rises with every change that could move a result
    layout TEXT,                      -- JSON: the columns that place a row in its document, and how documents are split
    main_run TEXT,                    -- the name of the run that the user chose, if any
    round INTEGER NOT NULL DEFAULT 1  -- the round of sampling whose target `sample` moves
);

CREATE TABLE codebooks (
    id INTEGER PRIMARY KEY,
    meaning TEXT NOT NULL UNIQUE,     -- JSON, without comments or layout
    source TEXT NOT NULL,             -- codebook.yaml as it then was
    created TEXT NOT NULL
);

CREATE TABLE renames (
    id INTEGER PRIMARY KEY,           -- 1, 2, 3…
    field TEXT,                       -- for a label: its field, as it was then named
    old TEXT NOT NULL,
    new TEXT NOT NULL,
    created TEXT NOT NULL
);

CREATE TABLE units (
    id INTEGER PRIMARY KEY,           -- 0, 1, 2… in the order of the input
    key TEXT NOT NULL UNIQUE,         -- the user's id, as written
    document TEXT,                    -- for a sentence or paragraph: where it came from,
    position INTEGER,                 -- its place there,
    start INTEGER,                    -- and its character offsets
    end INTEGER,
    cluster TEXT
);
CREATE UNIQUE INDEX units_in_order ON units (document, position) WHERE document IS NOT NULL;

CREATE TABLE columns (
    id INTEGER PRIMARY KEY,           -- the order of the input
    name TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,               -- text, integer, number, boolean; or written, from a file with no types
    text_name TEXT UNIQUE,            -- if its values are in `texts`: text, source, claim…
    is_id INTEGER NOT NULL DEFAULT 0, -- 1 for the user's ids, 2 for row numbers that goldleaf made
    is_cluster INTEGER NOT NULL DEFAULT 0,
    levels TEXT                       -- JSON, for a factor: its levels, and whether they are ordered
);

CREATE TABLE texts (
    unit INTEGER NOT NULL REFERENCES units,
    name TEXT NOT NULL,
    text TEXT,
    PRIMARY KEY (name, unit)
);

-- Gains a column c<id> for each row of `columns` that is not a text.
CREATE TABLE cells (unit INTEGER PRIMARY KEY REFERENCES units);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    fingerprint TEXT NOT NULL,        -- a hash of everything that decides the labels
    current INTEGER NOT NULL,         -- 1 for the run that the name now means
    model TEXT NOT NULL,
    codebook INTEGER NOT NULL REFERENCES codebooks,
    prompt TEXT NOT NULL,
    settings TEXT NOT NULL,           -- JSON
    started TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'kept', -- kept; dropped; or carried, if a copy has its labels under new names
    origin INTEGER REFERENCES runs,   -- for such a copy: the run that asked the model
    trial INTEGER NOT NULL DEFAULT 0, -- 1 if it was never asked to label every row
    UNIQUE (name, fingerprint)
);

CREATE TABLE spending (
    run INTEGER PRIMARY KEY REFERENCES runs,
    input_tokens REAL NOT NULL,       -- as billed; a batched token counts half
    output_tokens REAL NOT NULL,
    dollars REAL,                     -- NULL where the price is unknown
    versions TEXT NOT NULL            -- JSON: the names under which the server answered
);

CREATE TABLE outcomes (
    run INTEGER NOT NULL REFERENCES runs,
    unit INTEGER NOT NULL REFERENCES units,
    status TEXT NOT NULL,
    detail TEXT,
    PRIMARY KEY (run, unit)
) WITHOUT ROWID;

CREATE TABLE labels (
    run INTEGER NOT NULL REFERENCES runs,
    field TEXT NOT NULL,
    unit INTEGER NOT NULL REFERENCES units,
    value TEXT NOT NULL,              -- JSON
    confidence REAL,
    probabilities TEXT,               -- JSON: a probability for each label
    extra TEXT,                       -- JSON: votes, evidence, stated confidence
    PRIMARY KEY (run, field, unit)
) WITHOUT ROWID;

CREATE TABLE gold (
    id INTEGER PRIMARY KEY,           -- a reviewer's latest row for a unit and field is the one that holds
    unit INTEGER NOT NULL REFERENCES units,
    field TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    codebook INTEGER NOT NULL REFERENCES codebooks,
    kind TEXT NOT NULL CHECK (kind IN ('label', 'undecided', 'withdrawn')),
    value TEXT,                       -- JSON, for a label
    settles INTEGER NOT NULL DEFAULT 0,
    note TEXT,
    seconds REAL,
    source TEXT NOT NULL,
    created TEXT NOT NULL,
    renames INTEGER NOT NULL DEFAULT 0 -- how many had been made when its question was put; later ones apply to it
);
CREATE INDEX gold_by_unit ON gold (field, unit);
CREATE TRIGGER gold_is_never_changed BEFORE UPDATE ON gold BEGIN SELECT raise(ABORT, 'gold is append-only'); END;
CREATE TRIGGER gold_is_never_deleted BEFORE DELETE ON gold BEGIN SELECT raise(ABORT, 'gold is append-only'); END;

CREATE TABLE recalls (                -- answers that the user wants given again under a later codebook
    unit INTEGER NOT NULL REFERENCES units,
    field TEXT NOT NULL,
    codebook INTEGER NOT NULL REFERENCES codebooks,
    PRIMARY KEY (unit, field, codebook)
);

CREATE TABLE handouts (               -- queues that went out, so that one that comes back late is known for what it is
    id INTEGER PRIMARY KEY,
    codebook INTEGER NOT NULL REFERENCES codebooks,
    renames INTEGER NOT NULL,
    marked INTEGER NOT NULL,          -- 1 if the file names its codebook's version
    units TEXT NOT NULL               -- JSON
);

CREATE TABLE queues (
    id INTEGER PRIMARY KEY,
    stratum TEXT NOT NULL,
    design TEXT NOT NULL,             -- JSON: its role, rows, share of the target, seed, and how it was drawn
    target INTEGER NOT NULL,
    active INTEGER NOT NULL DEFAULT 1,
    created TEXT NOT NULL,
    round INTEGER NOT NULL DEFAULT 1  -- 0 for the pilot and for chosen rows, which are in no round
);

CREATE TABLE draws (
    queue INTEGER NOT NULL REFERENCES queues,
    position INTEGER NOT NULL,        -- the rows of a cluster that is sampled whole share one
    unit INTEGER NOT NULL REFERENCES units,
    weight REAL NOT NULL,
    draw REAL NOT NULL,
    PRIMARY KEY (queue, position, unit)
) WITHOUT ROWID;
CREATE TRIGGER draws_are_frozen BEFORE UPDATE ON draws BEGIN SELECT raise(ABORT, 'a queue is frozen'); END;

CREATE TABLE assignments (
    id INTEGER PRIMARY KEY,
    unit INTEGER NOT NULL REFERENCES units,
    reviewer TEXT NOT NULL,
    created TEXT NOT NULL,
    UNIQUE (unit, reviewer)
);

CREATE TABLE uses (
    unit INTEGER NOT NULL REFERENCES units,
    use TEXT NOT NULL,                -- head, as a source of the audit's examples; training; or, if migrated, example
    run INTEGER REFERENCES runs,      -- the run that it shaped; for training, NULL is every run begun later
    detail TEXT,                      -- JSON, such as a fold
    created TEXT NOT NULL
);

CREATE TABLE estimates (
    question TEXT PRIMARY KEY,        -- JSON
    state TEXT NOT NULL,              -- the revision and codebook that it was computed from; or 'rates', with no result
    result TEXT NOT NULL,             -- JSON
    created TEXT NOT NULL
);
