"""From each released format of a study to the next. The statements at n − 1 take format n to n + 1."""

MIGRATIONS = [
    [
        """CREATE TABLE spending (
            run INTEGER PRIMARY KEY REFERENCES runs,
            input_tokens REAL NOT NULL,
            output_tokens REAL NOT NULL,
            dollars REAL,
            versions TEXT NOT NULL
        )""",
        "ALTER TABLE study ADD COLUMN layout TEXT",
        "CREATE UNIQUE INDEX units_in_order ON units (document, position) WHERE document IS NOT NULL",
        """UPDATE queues SET design = json_set(
            design,
            '$.role', 'random',
            '$.rows', (SELECT count(*) FROM draws WHERE queue = queues.id),
            '$.share', (SELECT count(*) FROM draws WHERE queue = queues.id)
        )""",
        """INSERT INTO uses SELECT unit, 'head', NULL, NULL, created FROM draws JOIN queues ON queue = id
            WHERE stratum = 'initial' AND position < 30""",
    ],
    [
        "ALTER TABLE study ADD COLUMN main_run TEXT",
        "ALTER TABLE study ADD COLUMN round INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE runs ADD COLUMN state TEXT NOT NULL DEFAULT 'kept'",
        "ALTER TABLE runs ADD COLUMN origin INTEGER REFERENCES runs",
        "ALTER TABLE runs ADD COLUMN trial INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE gold ADD COLUMN renames INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE queues ADD COLUMN round INTEGER NOT NULL DEFAULT 1",
        "UPDATE queues SET round = 0 WHERE json_extract(design, '$.role') IN ('pilot', 'certain')",
        """CREATE TABLE renames (
            id INTEGER PRIMARY KEY,
            field TEXT,
            old TEXT NOT NULL,
            new TEXT NOT NULL,
            created TEXT NOT NULL
        )""",
        """CREATE TABLE recalls (
            unit INTEGER NOT NULL REFERENCES units,
            field TEXT NOT NULL,
            codebook INTEGER NOT NULL REFERENCES codebooks,
            PRIMARY KEY (unit, field, codebook)
        )""",
        """CREATE TABLE handouts (
            id INTEGER PRIMARY KEY,
            codebook INTEGER NOT NULL REFERENCES codebooks,
            renames INTEGER NOT NULL,
            marked INTEGER NOT NULL,
            units TEXT NOT NULL
        )""",
        """INSERT INTO handouts SELECT NULL, codebook, 0, 0, (
            SELECT json_group_array(unit) FROM queues JOIN draws ON queue = id WHERE active AND position < target
        ) FROM gold ORDER BY id DESC LIMIT 1""",
        # In format 2 a later label ended a settlement, which format 3 records as a withdrawal.
        """INSERT INTO gold (unit, field, reviewer, codebook, kind, settles, source, created)
            SELECT unit, field, reviewer, codebook, 'withdrawn', 1, source, created FROM gold AS settlement
            WHERE settles AND kind != 'withdrawn' AND (
                SELECT min(settles) = 0 AND max(settles) = 0 FROM gold
                WHERE field = settlement.field AND unit = settlement.unit AND id > settlement.id
            )""",
        # Results that were kept for the report no longer hold where gold or the runs are now chosen otherwise.
        """UPDATE study SET revision = revision + 1 WHERE (SELECT count(DISTINCT reviewer) FROM gold) > 1
            OR (SELECT count(*) FROM codebooks) > 1 OR (SELECT count(*) FROM runs) > 1
            OR EXISTS (SELECT 1 FROM uses WHERE use != 'head')""",
    ],
]
